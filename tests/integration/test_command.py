"""tool: command, through the real playbook."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml
from support.commands import run
from support.lab import REPO


def summary(tmp_path):
    return json.loads((tmp_path / "results/latest/summary.json").read_text())


def leftovers(folder):
    """Processes that still work in this folder, or in one that was removed from it."""
    links = subprocess.run(["find", *Path("/proc").glob("[0-9]*/cwd"), "-lname", f"{folder}/*"], capture_output=True)
    return links.stdout.split()


@pytest.mark.parametrize("example", ["redis", "mariadb"])
def test_each_example_of_the_docs_gives_an_interval(example, tmp_path, variables):
    path = REPO / "docs/examples" / f"{example}.yml"
    assert path.read_text().partition("\n")[2] in (REPO / "docs/commands.md").read_text()
    variants = [{"name": "plain"}, {"name": "twin"}]
    short = {"bench_data_dir": variables["bench_data_dir"], "bench_max_rounds": 3, "bench_variants": variants}
    playbook = ["ansible-playbook", REPO / "playbooks/full_matrix.yml", "-i", REPO / "inventories/local"]
    run(*playbook, "-e", f"@{path}", "-e", json.dumps(short), cwd=tmp_path)

    (row,) = summary(tmp_path)["comparisons"]
    assert row["ci_low"] < row["regression_pct"] < row["ci_high"]
    assert row["unit"] == yaml.safe_load(path.read_text())["bench_workloads"][0]["unit"]
    assert row["counters"]["system_us"][0] > 0
    assert leftovers(variables["bench_data_dir"]) == []


def test_commands_are_proved_contained_and_rejected_when_they_fail(start, tmp_path, variables):
    (tmp_path / "seed.txt").write_text("7")
    runs = Path(variables["bench_data_dir"], "runs")
    runs.touch()
    runs.chmod(0o666)
    rate = {"tool": "command", "value": r"rate (\d+)", "unit": "ops/s", "better": "higher"}
    workloads = [
        # Both sides detach, and each trial must find the folder as the setup left it.
        {
            **rate,
            "name": "detaching",
            "files": ["seed.txt"],
            "setup": "cp seed.txt rate",
            "start": "setsid sh -c 'sleep 0.3; touch up; exec sleep 600' &",
            "ready": ["test", "-e", "up"],
            "run": 'setsid sleep 600 & echo "rate 1, user $(id -u), rate $(cat rate)"; echo 9 >rate',
        },
        {"name": "alone", "tool": "command", "run": ["sleep", 0.2]},
        # It passes the rehearsal, and then fails in two ways.
        {
            **rate,
            "name": "flaky",
            "env": {"RUNS": str(runs)},
            "run": "echo >>$RUNS; case $(wc -l <$RUNS) in 2) echo broken; exit 3;; 4) echo hush;; *) echo rate 5; esac",
        },
    ]
    variants = [{"name": "first"}, {"name": "second", "process": {"store_bypass": True}}]
    start(bench_workloads=workloads, bench_variants=variants).finish()

    host = summary(tmp_path)["hosts"]["here"]
    rejections = sorted(each["text"] for each in host["warnings"] if each["kind"] == "rejected_run")
    assert rejections[0] == "run (sh, exit 3): broken"
    assert "no match" in rejections[1]
    assert "hush" in rejections[1]
    assert leftovers(variables["bench_data_dir"]) == []
    for path in tmp_path.glob("results/latest/hosts/here/raw/*.json"):
        record = json.loads(path.read_text())
        detaching, alone = (record["workloads"][name]["runs"][0] for name in ("detaching", "alone"))
        assert detaching["steps"]["run"]["output"] == f"rate 1, user {os.geteuid() or 65534}, rate 7\n"
        for each in (detaching, alone):
            seen = {state.get("process.store_bypass") for state in each["processes"]["server"]}
            assert seen == {record["entered"]["state"].get("process.store_bypass")}


def test_a_server_that_we_cannot_see_is_not_measured(start):
    workloads = [{"name": "elsewhere", "tool": "command", "start": "echo started by systemd", "run": "true"}]
    output = start(bench_workloads=workloads).finish(succeeds=False)
    assert "left no process of its own: started by systemd" in output
    assert " round 1 " not in output
