import json
import os

SCRATCH = os.environ["SCRATCH"]


def test_both_workloads_were_measured(host):
    summary = json.loads(host.file(f"{SCRATCH}/results/summary.json").content_string)
    assert [(each["unit"], each["value"] > 0) for each in summary["comparisons"]] == 2 * [("seconds", True)]


def test_the_results_hold_no_password(host):
    assert host.run("grep -rFf %s %s", f"{SCRATCH}/work/arangodb/password", f"{SCRATCH}/results").rc == 1


def test_no_server_is_left(host):
    pid = host.file(f"{SCRATCH}/work/data/arangodb/pid").content_string.strip()
    assert host.run("grep -q arangod /proc/%s/cmdline", pid).failed
