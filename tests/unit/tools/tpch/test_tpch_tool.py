import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import InvalidRun, Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.server import Capacity
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.tpch import suite
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.tpch import tool as tpch

CAPACITY = Capacity(1 << 33, 4)


def measure(*results):
    options = tpch.resolve({"queries": list(range(1, len(results) + 1))}, {}, CAPACITY).options
    steps = {
        f"q{number:02d}": {"name": f"q{number:02d}", "exit_code": 0, "timed_out": False, "output": "", **result}
        for number, result in enumerate(results, 1)
    }
    return tpch.measure({"options": options}, {"steps": steps, "counters": {}})


def test_the_value_is_the_geometric_mean():
    measured = measure({"output": "Time: 100.000 ms\n"}, {"output": "Time: 10000.000 ms (00:10.000)\n"})
    assert measured.queries == {"q01": 0.1, "q02": 10}
    assert measured.value == pytest.approx(1)


@pytest.mark.parametrize(
    "late",
    [
        {"exit_code": 3, "output": "ERROR:  canceling statement due to statement timeout\nTime: 500.100 ms\n"},
        {"exit_code": -9, "timed_out": True},
    ],
)
def test_a_timeout_leaves_no_value(late):
    measured = measure({"output": "Time: 100.000 ms\n"}, late)
    assert (measured.value, measured.queries) == (None, {"q01": 0.1, "q02": None})


@pytest.mark.parametrize("broken", [{"exit_code": 3, "output": "ERROR:  out of memory\nTime: 1.000 ms\n"}, {}])
def test_a_failed_query_is_not_a_fast_one(broken):
    with pytest.raises(InvalidRun, match="q01"):
        measure(broken)


def test_query_11_follows_the_scale():
    assert "0.0001 / 50\n" in suite.query(11, 50.0)


def test_a_missing_generator_still_lets_the_plan_be_shown():
    (misfit,) = tpch.resolve({}, {"bench_tpch": {"generator": "/absent"}}, CAPACITY).misfits
    assert misfit.startswith("bench_tpch.generator")


@pytest.mark.parametrize(
    ("options", "variable"),
    [
        ({"scale": 0}, "scale"),
        ({"queries": [23]}, "queries"),
        ({"queries": []}, "queries"),
        ({"queries": [1, 1]}, "queries"),
        ({"queries": [1], "query_files": [__file__]}, "queries"),
        ({"query_files": [__file__, __file__]}, "query_files"),
        ({"dump": __file__}, "dump"),
        ({"timeout_seconds": 0}, "timeout_seconds"),
    ],
)
def test_bad_input_names_its_variable(options, variable):
    with pytest.raises(Refused, match=f"^{variable}: "):
        tpch.resolve(options, {}, CAPACITY)
