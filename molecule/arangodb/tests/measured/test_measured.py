import json
import os

SCRATCH = os.environ["SCRATCH"]


def test_both_workloads_were_measured(host):
    summary = json.loads(host.file(f"{SCRATCH}/results/summary.json").content_string)
    assert [(each["unit"], each["value"] > 0) for each in summary["comparisons"]] == 2 * [("seconds", True)]


def test_the_results_hold_no_password(host):
    assert host.run("grep -rFf %s %s", f"{SCRATCH}/work/arangodb/password", f"{SCRATCH}/results").rc == 1


def test_no_server_is_left(host):
    assert host.run("pgrep -f %s", f"^[^ ]*python[^ ]* {SCRATCH}/work/arangodb/").rc == 1
    assert host.run("pgrep -f %s", f"^{SCRATCH}/work/arangodb/").rc == 1
