import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.arangobench import cases
from hypothesis import given
from hypothesis import strategies as st

# How many requests in a row use one key, from arangobench's source.
CYCLES = {"aqlinsert": 1, "aqlv8": 1, "crud-write-read": 2, "shapes-append": 2, "shapes": 3, "random-shapes": 3}
CYCLES |= {"crud-append": 4, "edge": 4, "hash": 4, "skiplist": 4, "persistent-index": 4, "crud": 5}


def refused(test_case, requests=100_000, concurrency=1, asynchronous=False):
    options = {"test_case": test_case, "requests": requests, "concurrency": concurrency, "async": asynchronous}
    return [problem.partition(":")[0] for problem in cases.problems(options | {"batch_size": 0}, None)]


def test_threads_that_could_use_each_others_keys_are_refused():
    assert refused("aqlinsert", 500_000, 2) == ["concurrency"]
    assert refused("aqlinsert", 21_000, 2) == refused("aqlinsert", 500_000, 1) == []
    assert refused("aqlinsert", 21_001, 2) == ["concurrency"]


def test_requests_that_depend_on_their_order_are_not_queued():
    assert refused("crud", asynchronous=True) == ["async"]
    assert refused("aqlinsert", asynchronous=True) == []


@pytest.mark.parametrize("case", ["document", "import-document", "version"])
def test_a_case_without_keys_runs_in_any_way(case):
    assert refused(case, 500_000, 8, asynchronous=True) == []


@given(st.sampled_from(sorted(CYCLES)), st.integers(1, 40_000), st.integers(2, 16))
def test_threads_are_accepted_exactly_when_no_share_of_the_work_can_fail(case, requests, threads):
    step = -(-requests // threads)
    step += -step % 1000 + 10_000
    starts = range(0, threads * step, step)
    starts_with_an_insert = all(start % CYCLES[case] == 0 for start in starts)
    stays_below_the_next = (requests - 1) // CYCLES[case] < starts[1] // CYCLES[case]
    assert (refused(case, requests, threads) == []) == (starts_with_an_insert and stays_below_the_next)
