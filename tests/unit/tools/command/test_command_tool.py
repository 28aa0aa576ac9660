import json

import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from support.hosts import draft


def plan(**keys):
    return draft(workloads=[{"name": "own", "tool": "command", "run": "bench", **keys}])


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"value": "rate ([0-9", "unit": "x", "better": "higher"}, "value: .* is not a regular expression"),
        ({"value": "rate [0-9]+", "unit": "x", "better": "higher"}, "needs exactly one"),
        ({"value": "rate ([0-9]+)"}, "needs its unit"),
        ({"unit": "ops/s"}, "need a pattern"),
        ({"run": {"echo a": "b"}}, "run: must be shell text"),
        ({"run": []}, "run: must be shell text"),
        ({"run": ["redis-server", "--appendonly", False]}, "put it in quotes"),
        ({"ready": "ping"}, "ready: needs start"),
        ({"files": ["/absent.lua"]}, "files: /absent.lua is not a file"),
        ({"files": [__file__, __file__]}, "files: two are named"),
        ({"env": {"A B": 1}}, "env: 'A B' is not the name"),
        ({"timeout_seconds": 0}, "timeout_seconds: must be from"),
    ],
)
def test_bad_input_is_refused_at_planning(keys, problem):
    with pytest.raises(Refused, match=problem):
        plan(**keys)


def test_a_list_is_one_command_but_expands_under_env():
    workloads = plan(run=["bench", "-n", 5], env={"THREADS": [1, 8]}).plan["workloads"]
    assert [(each["name"], each["options"]["run"]) for each in workloads] == [
        ("own-THREADS-1", ["bench", "-n", "5"]),
        ("own-THREADS-8", ["bench", "-n", "5"]),
    ]


def test_another_user_needs_consent():
    assert plan().misfits == []
    assert "bench_dedicated_host" in plan(user="root").misfits[0]


def test_passwords_stay_out_of_the_plan():
    made = plan(run="sysbench --mysql-password=made-up-1 run", env={"DB_PASSWORD": "made-up-2"})
    assert "made-up" not in json.dumps(made.plan)
