import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records import judge
from support.hosts import STATE, draft

PLAN = draft(runs=1, workloads=[{"name": "r", "tool": "pgbench", "mode": "select-only"}]).plan
OUTPUT = """transaction type: <builtin: select only>
duration: 10 s
number of transactions actually processed: 1000
tps = 100.000000 (without initial connection time)
"""
ZEROS = "iowait_seconds steal_seconds other_cpu_seconds throttles read_bytes written_bytes client_cpu_seconds"
COUNTERS = dict.fromkeys(ZEROS.split(), 0) | {"seconds": 10, "context_switches": 4000}
COUNTERS |= {"user_seconds": 5, "system_seconds": 3, "server_cpu_seconds": 6}


def judged(output=OUTPUT, left=(), counters=(), server=(), error=None, packages_changed=False):
    class AnyStep(dict):
        def __missing__(self, name):
            return {"name": name, "output": output, "exit_code": 0, "timed_out": False, "seconds": 10}

    run = {
        "error": None,
        "steps": AnyStep(),
        "counters": COUNTERS | dict(counters),
        "processes": {"server": [dict(server)]},
    }
    record = {"number": 1, "round": 1, "variant": "today", "started": 0, "seconds": 1, "failure": None}
    record |= {"entered": {"state": STATE}, "left": {"state": STATE | dict(left)}, "packages_changed": packages_changed}
    return judge.trial(PLAN, record | {"workloads": {"r": {"error": error, "runs": [run]}}})


def test_a_good_run_has_its_value_and_counters_per_transaction():
    trial = judged()
    (run,) = trial["runs"]["r"]
    assert (run["value"], run["counters"]["context_switches"], run["counters"]["system_us"]) == (100, 4, 3000)
    assert not trial["disturbances"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"output": "client 0 aborted in state 1\n" + OUTPUT}, "aborted"),
        ({"error": "start (pg_ctl, exit 1)"}, "pg_ctl"),
    ],
)
def test_an_invalid_run_never_becomes_a_number(changes, reason):
    (run,) = judged(**changes)["runs"]["r"]
    assert run["value"] is None
    assert reason in run["rejected"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"left": {"smt": "off"}}, 'smt went from "on" to "off"'),
        ({"server": {"process.store_bypass": "thread mitigated"}}, "the server did not run as the variant asks"),
    ],
)
def test_a_trial_that_left_its_variant_is_rejected_whole(changes, reason):
    trial = judged(**changes)
    assert reason in trial["failure"]
    assert not trial["runs"]


@pytest.mark.parametrize(
    ("changes", "evidence"),
    [
        ({"counters": {"steal_seconds": 20}}, "hypervisor"),
        ({"counters": {"other_cpu_seconds": 20}}, "other processes"),
        ({"counters": {"throttles": 1}}, "throttled"),
        ({"packages_changed": True}, "packages"),
    ],
)
def test_a_disturbed_trial_is_flagged_and_keeps_its_value(changes, evidence):
    trial = judged(**changes)
    assert evidence in " ".join(trial["disturbances"])
    assert trial["runs"]["r"][0]["value"] == 100


def test_waiting_for_the_disk_is_noted():
    assert "I/O bound" in " ".join(judged(counters={"iowait_seconds": 9})["runs"]["r"][0]["notes"])
