"""Which CPUs each side gets, whether variants take turns, and how long a run is."""

import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import run_length
from hypothesis import given
from hypothesis import strategies as st
from support.hosts import draft

BY_PROCESS = [{"name": "plain"}, {"name": "other", "process": {"store_bypass": True}}]


def workload(variants=BY_PROCESS, tool="pgbench", campaign=(), **keys):
    made = draft(variants=variants, workloads=[{"name": "w", "tool": tool, **keys}], **dict(campaign)).plan
    assert made["interleaved"] == made["workloads"][0]["in_turns"]
    return made["workloads"][0]


def test_by_default_each_side_has_whole_cores_and_the_clients_follow_them():
    made = workload()
    assert made["cpus"] == {"server": [2, 3, 6, 7], "client": [0, 1, 4, 5], "whole_cores": True}
    assert (made["options"]["clients"], made["options"]["threads"]) == (16, 4)
    assert made["options"]["server"]["tuned"]["jit"] == "off"


@pytest.mark.parametrize(
    "arguments",
    [
        {"tool": "tpch"},
        {"tool": "command", "run": "bench"},
        {"campaign": {"placement": "none"}},
        {"campaign": {"tuning": {"server_cpus": "0-5"}}},
        {"variants": [{"name": "all"}, {"name": "few", "cmdline": ["maxcpus=2"]}]},
    ],
)
def test_no_sets_of_ours(arguments):
    assert workload(**arguments)["cpus"] == {}


def test_clients_follow_the_users_own_sets():
    options = workload(campaign={"tuning": {"server_cpus": "0-5", "client_cpus": "6-7"}})["options"]
    assert (options["clients"], options["threads"]) == (24, 2)


@pytest.mark.parametrize("study", ["2ndquadrant", "dataegret", "nordeus"])
def test_the_studies_keep_their_own_placement_and_durability(study):
    for each in draft(study=study).plan["workloads"]:
        assert each["cpus"] == {}
        assert "synchronous_commit" not in each["options"]["server"]["own"]


def test_variants_that_can_run_side_by_side_take_turns():
    assert workload()["in_turns"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"campaign": {"interleave": False}},
        {"variants": [{"name": "plain"}, {"name": "other", "cmdline": ["nopti"]}]},
        {"variants": [{"name": "plain"}, {"name": "other", "runtime": {"smt": "off"}}]},
        {"variants": [{"name": f"v{number}"} for number in range(9)]},
        {"variants": [{"name": f"v{number}"} for number in range(3)], "scale": "shared_buffers"},
        {"campaign": {"tuning": {"huge_pages": True}}},
        {"mode": "simple-update"},
        {"rate": 100},
        {"statement_latencies": True},
        {"reconnect": True},
        {"scale": "ram"},
        {"prewarm": False},
        {"clients": 1000},
        {"scripts": [{"file": __file__}], "read_only": True},
        {"tool": "tpch"},
        {"tool": "command", "run": "bench"},
    ],
)
def test_where_it_would_be_unfair_they_do_not(arguments):
    assert not workload(**arguments)["in_turns"]


@pytest.mark.parametrize(("keys", "piloted"), [({}, True), ({"seconds": 20}, False), ({"mode": "tpcb-like"}, False)])
def test_only_a_reader_without_seconds_has_a_pilot(keys, piloted):
    assert bool(workload(**keys)["options"]["pilot"]) == piloted


@given(st.floats(0.1, 10), st.floats(1, 600), st.integers(1, 5))
def test_no_other_length_is_much_cheaper_for_the_same_interval(noise, trial_seconds, runs):
    def cost(seconds):
        return (run_length.BETWEEN_TRIALS_PCT**2 + noise**2 / (runs * seconds)) * (trial_seconds + runs * seconds)

    lengths = range(run_length.SHORTEST_SECONDS, run_length.LONGEST_SECONDS + 1)
    assert cost(run_length.seconds(noise, trial_seconds, runs)) <= 1.01 * min(map(cost, lengths))
