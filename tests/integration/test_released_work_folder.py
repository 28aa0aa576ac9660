"""What release 0.1.0 left in a work folder, made by that release itself."""

import json
import os
import signal
from pathlib import Path

from support.commands import BIN
from support.lab import Playbook
from support.released import checkout


def test_its_campaign_is_resumed_after_its_runner_was_killed(start, tmp_path, variables):
    variables["bench_workloads"][0]["seconds"] = 2
    work = Path(variables["bench_data_dir"])
    released = checkout(tmp_path / "released")
    start("plan").finish()
    argv = [BIN / "ansible-playbook", released / "playbooks/full_matrix.yml", "-i", tmp_path / "inventory.json"]
    old = Playbook(argv, tmp_path / "old.log")
    try:
        old.wait_for(lambda: list(tmp_path.glob("results/latest/hosts/here/trials/*.json")))
        (lock,) = old.wait_for(lambda: list(work.glob("data/postgresql/*/postmaster.pid")))
        postmaster = int(old.wait_for(lambda: lock.read_text().split())[0])
    finally:
        old.kill()
    os.kill(json.loads((work / "home/job.json").read_text())["pid"], signal.SIGKILL)
    assert (work / "data.perflab").exists()

    assert "Resuming" in start(bench_remove_data=True).finish()
    summary = json.loads((tmp_path / "results/latest/summary.json").read_text())
    assert summary["comparisons"][0]["value"] > 0
    assert not Path(f"/proc/{postmaster}/exe").exists()
    assert [path.name for path in work.glob("*/*") if path.parent.name != "home"] == []
