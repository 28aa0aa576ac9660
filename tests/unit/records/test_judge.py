import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.measurement import Measurement
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records import judge
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records.load import Usage
from support.campaigns import make_plan, make_variant, make_workload
from support.hosts import STATE

OPTIONS = {"clients": 8, "reconnect": False, "metric": "tps", "rate": None, "seconds": 10, "server": {"writes": False}}
OUTPUT = """transaction type: <builtin: select only>
duration: 10 s
number of transactions actually processed: 1000
latency average = 80.000 ms
tps = 100.000000 (without initial connection time)
"""
ZEROS = "iowait_seconds steal_seconds other_cpu_seconds throttles read_bytes written_bytes client_cpu_seconds"
COUNTERS = dict.fromkeys(ZEROS.split(), 0) | {"seconds": 10, "context_switches": 4000}
COUNTERS |= {"user_seconds": 5, "system_seconds": 3, "server_cpu_seconds": 6}
PLAIN = {key: text for key, text in STATE.items() if key.startswith("process.")}
MITIGATED = PLAIN | {"process.store_bypass": "thread mitigated"}
PLACED = {"cpus": {"server": [1], "client": [0]}, "client_threads": 1, "has_server": True}


def step(name, output):
    return {name: {"name": name, "output": output, "exit_code": 0, "timed_out": False, "seconds": 10}}


def judged(output=OUTPUT, left=(), counters=(), error=None, run=(), options=(), **changes):
    """A trial of a variant that mitigates store_bypass."""
    variants = ["today", make_variant("ssbd", process={"store_bypass": True})]
    plan = make_plan(variants, [make_workload("r", options=OPTIONS | dict(options))], runs=1) | {"default_state": STATE}
    raw = {"error": None, "steps": step("pgbench", output), "counters": COUNTERS | dict(counters)}
    raw |= {"processes": {"server": [MITIGATED], "client": [MITIGATED]}, **dict(run)}
    state = STATE | MITIGATED
    record = {"number": 1, "round": 1, "variant": "ssbd", "started": 0, "seconds": 1, "failure": None}
    record |= {"entered": {"state": state}, "left": {"state": state | dict(left)}, "packages_changed": False}
    return judge.trial(plan, record | {"workloads": {"r": {"error": error, "runs": [raw]}}} | changes)


def judged_run(**changes):
    (run,) = judged(**changes)["runs"]["r"]
    return run


def test_a_good_run_has_its_value_and_counters_per_transaction():
    run = judged_run()
    assert (run["value"], run["counters"]["context_switches"], run["counters"]["system_us"]) == (100, 4, 3000)
    assert not judged()["disturbances"]


def test_the_number_comes_from_the_measured_step_alone():
    other = OUTPUT.replace("100.0", "7.0")
    steps = step("warm up", other) | step("pgbench", OUTPUT) | step("afterwards", other)
    assert judged_run(run={"steps": steps})["value"] == 100


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"output": "client 0 aborted in state 1\n" + OUTPUT}, "aborted"),
        ({"error": "start (pg_ctl, exit 1)"}, "pg_ctl"),
        ({"run": PLACED | {"error": "pgbench (exit 2)", "processes": {}, "counters": {}}}, "exit 2"),
    ],
)
def test_an_invalid_run_never_becomes_a_number(changes, reason):
    run = judged_run(**changes)
    assert run["value"] is None
    assert reason in run["rejected"]


def test_a_trial_that_left_its_variant_is_rejected_whole():
    trial = judged(left={"smt": "off"})
    assert 'smt went from "on" to "off"' in trial["failure"]
    assert not trial["runs"]


@pytest.mark.parametrize(
    ("sides", "has_server", "servers", "client", "failure"),
    [
        (None, None, [MITIGATED], MITIGATED, None),
        (None, None, [PLAIN], MITIGATED, "the server did not run as"),
        (None, None, [MITIGATED], PLAIN, "the client did not run as"),
        (["server"], True, [MITIGATED], PLAIN, None),
        (["server"], True, [PLAIN], PLAIN, "the server did not run as"),
        (["server"], True, [MITIGATED], MITIGATED, "the client did not run as"),
        (["server"], True, [], PLAIN, "nothing proves them"),
        (["server"], True, [{}], PLAIN, "nothing proves them"),
        (["server"], False, [], MITIGATED, None),
        (["server"], False, [], PLAIN, "the client did not run as"),
    ],
)
def test_the_mitigated_sides_are_proved(sides, has_server, servers, client, failure):
    run = {"processes": {"server": servers, "client": [client]}} | ({"has_server": has_server} if sides else {})
    trial = judged(run=run, **({"mitigated_sides": sides} if sides else {}))
    assert failure in trial["failure"] if failure else trial["failure"] is None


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
    assert "I/O bound" in " ".join(judged_run(counters={"iowait_seconds": 9})["notes"])


def test_a_run_has_its_load_and_limit_unless_its_record_is_older_than_they():
    counters = {"client_cpu_seconds": 9.8}
    run = judged_run(run=PLACED, counters=counters)
    assert run["limit"] == "client"
    assert [run["load"][key] for key in ("server_busy_pct", "client_busy_pct", "server_cpu_us")] == [60, 98, 6000]
    assert not judged_run(counters=counters).keys() & {"limit", "load"}


def test_a_run_in_turns_is_timed_by_its_own_turns():
    run = judged_run(
        run=PLACED | {"turns": {"seconds": 4, "count": 80}, "window_seconds": 4}, counters={"server_cpu_seconds": 4}
    )
    assert (run["value"], run["load"]["server_busy_pct"], run["load"]["in_turns"]) == (250, 100, True)


@pytest.mark.parametrize(
    ("metric", "done", "lag_ms", "limit"),
    [
        ("latency_p99", 999_000, 0.2, None),
        ("latency_p99", 580_000, 2100, "rate"),
        ("latency_p99", 990_000, 50, "rate"),  # 1% short, with a backlog that kept growing
        ("latency_p99", 990_000, 0.2, None),  # 1% short, for the time spent connecting
        ("cpu", 580_000, 2100, None),
    ],
)
def test_a_rate_that_was_not_held_is_a_limit_on_latency(metric, done, lag_ms, limit):
    output = OUTPUT.replace("1000", str(done)) + f"rate limit schedule lag: avg {lag_ms} (max 9000) ms\n"
    steps = step("pgbench", output) | step("latencies", '{"99": 12.5}')
    run = judged_run(run=PLACED | {"steps": steps}, options={"rate": 100_000, "metric": metric})
    assert run["limit"] == limit


@pytest.mark.parametrize(
    ("host", "server_cpus", "client_cpus", "threads", "server", "client", "limit"),
    [
        (2, [1], [0], 1, 0.99, 0.5, None),
        (2, [1], [0], 1, 0.98, 0.99, None),  # both are full, so the server was measured
        (2, [1], [0], 8, 0.7, 0.99, "client"),
        (32, [], [], 1, 3, 0.98, "client"),
        (32, [], [], 32, 4.5, 1.6, "idle"),
        (32, [], [], None, 0.6, 0.99, "client"),
        (32, [], [], None, 0.99, 0.6, "idle"),
        (2, [], [], 2, 1.3, 0.68, None),
        (2, [], [], 1, 1.02, 0.95, None),
        (1, [0], [0], 1, 0.65, 0.34, None),
        (1, [0], [0], 1, 0.2, 0.79, "client"),
    ],
)
def test_limits_follow_from_the_cpus_in_use(host, server_cpus, client_cpus, threads, server, client, limit):
    counters = COUNTERS | {"server_cpu_seconds": 10 * server, "client_cpu_seconds": 10 * client}
    assert Usage(counters, host, server_cpus, client_cpus, threads, True).limit(Measurement(1, 1)) == limit


def test_a_client_that_lost_time_to_the_hypervisor_is_still_the_limit():
    counters = COUNTERS | {"server_cpu_seconds": 5, "client_cpu_seconds": 7.8, "steal_seconds": 4}
    assert Usage(counters, 2, [1], [0], 1, True).limit(Measurement(1, 1)) == "client"


@pytest.mark.parametrize(
    ("measured", "has_server"),
    [(Measurement(1, 1, paced=True), True), (Measurement(1, 1, {"q1": 1}), True), (Measurement(1, 1), False)],
)
def test_a_rate_a_suite_and_a_lone_command_are_not_meant_to_load_a_server(measured, has_server):
    counters = COUNTERS | {"server_cpu_seconds": 0, "client_cpu_seconds": 10}
    assert Usage(counters, 8, [], [], 1, has_server).limit(measured) is None
