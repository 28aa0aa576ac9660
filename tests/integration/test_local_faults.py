"""The real playbooks on this machine, with something wrong on the controller."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.commands import BIN, environment
from support.lab import REPO, wait_for

WORKLOAD = {"name": "read", "tool": "pgbench", "scale": 1, "seconds": 1, "warmup_seconds": 0}


@pytest.mark.parametrize(
    "arguments", [["full_matrix"], ["attribution"], ["plan"], ["lab_up"], ["lab_down"], ["restore", "--limit", "db1"]]
)
def test_a_missing_inventory_fails(tmp_path, arguments):
    argv = [BIN / "ansible-playbook", REPO / f"playbooks/{arguments[0]}.yml", "-i", "typo", *arguments[1:]]
    done = subprocess.run(argv, cwd=tmp_path, env=environment(), stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, b"The inventory has no hosts" in done.stderr) == (1, True)


def test_a_limit_works_and_a_restore_minds_no_campaign_variable_or_results_folder(start):
    broken = {"bench_variants": "{{ typo }}", "bench_results": "/dev/null/results"}
    output = start(
        "restore", "--limit", "here", hosts={"here": {}, "other": {"bench_parallel": "x"}}, **broken
    ).finish()
    assert "here: nothing to restore" in output


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bench_results": "/dev/null/results"}, "bench_results: cannot write in /dev/null: Not a directory"),
        ({"bench_runs": "{{ typo }}"}, "bench_runs: it uses the variable typo, which is not defined"),
        ({"bench_cmdline": ["cifspass=SECRET"]}, "cifspass=<hidden:"),
    ],
)
def test_a_refusal_is_plain_and_comes_before_any_change(start, variables, changes, message):
    output = start("full_matrix", "-vvv", **changes).finish(succeeds=False)
    assert message in output
    assert "SECRET" not in output
    assert not list(Path(variables["bench_data_dir"]).iterdir())


def test_a_killed_controller_writes_no_more_and_damaged_files_block_nothing(start, tmp_path, variables):
    variables.update(bench_workloads=[WORKLOAD | {"seconds": 3}], bench_interleave=False)
    here, on_host = tmp_path / "results/latest/hosts/here", Path(variables["bench_data_dir"], "home")
    first = start()
    first.wait_for(lambda: list(here.glob("trials/*.json")))
    first.wait_for(lambda: json.loads((on_host / "job.json").read_text())["job"].startswith("2-"))
    os.kill(first.process.pid, signal.SIGKILL)
    wait_for(lambda: len(list(on_host.glob("campaigns/*/raw/*.json"))) == 2)

    plan, trial, raw = (here / name for name in ("plan.json", "trials/00001.json", "raw/00002.json"))
    whole = {path: path.read_text() for path in (plan, trial)}
    plan.write_text("")
    assert "restored, and equal" in start("restore", bench_results=str(here.parents[1])).finish()
    assert [path.name for path in here.glob("*/*.json")] == ["00001.json"] * 2

    plan.write_text(whole[plan])
    trial.write_text(whole[trial][:50])
    raw.write_text("")
    assert "Resuming" in start().finish()
    assert json.loads(raw.read_text()) == json.loads(next(on_host.glob("campaigns/*/raw/00002.json")).read_text())
    assert json.loads(trial.read_text()) == json.loads(whole[trial])
    assert trial.with_name("00001.json.damaged-1").read_text() == whole[trial][:50]
    assert json.loads((tmp_path / "results/latest/summary.json").read_text())["complete"]
