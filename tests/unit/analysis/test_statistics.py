import math

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.perflab.mitigations.plugins.filter.regression import regression
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis import statistics
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.statistics import Estimate, Interval
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

speeds = st.integers(-3000, 3000).map(lambda number: number / 1000)
several = st.lists(speeds, min_size=3, max_size=15)
pairs = st.lists(st.tuples(speeds, speeds), min_size=3, max_size=15)


def assert_agrees(bounds, reference):
    assert bounds.low == pytest.approx(100 * (1 - math.exp(reference.high)), rel=1e-6, abs=1e-6)
    assert bounds.high == pytest.approx(100 * (1 - math.exp(reference.low)), rel=1e-6, abs=1e-6)


@given(pairs)
def test_paired_interval_agrees_with_scipy(samples):
    ours, theirs = zip(*samples, strict=True)
    bounds = statistics.interval(statistics.paired(ours, theirs), 0.05)
    assume(bounds)
    assert_agrees(bounds, stats.ttest_rel(ours, theirs).confidence_interval())


@given(several, several)
def test_welch_interval_agrees_with_scipy(ours, theirs):
    assume(len(set(ours)) > 1 and len(set(theirs)) > 1)
    bounds = statistics.interval(statistics.welch(ours, theirs), 0.05)
    assert_agrees(bounds, stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval())


@given(pairs, st.data())
def test_drift_between_rounds_cancels(samples, data):
    drifts = data.draw(st.lists(speeds, min_size=len(samples), max_size=len(samples)))
    drifted = [(ours + drift, theirs + drift) for (ours, theirs), drift in zip(samples, drifts, strict=True)]
    before, after = (statistics.paired(*zip(*each, strict=True)) for each in (samples, drifted))
    assert (after.log_ratio, after.error) == pytest.approx((before.log_ratio, before.error), abs=1e-9)


@pytest.mark.parametrize("method", [statistics.paired, statistics.welch])
def test_identical_samples_give_no_certainty(method):
    estimate = method([math.log(90)] * 5, [math.log(100)] * 5)
    assert estimate.percent == pytest.approx(10)
    assert statistics.interval(estimate, 0.05) is None
    assert statistics.verdict(estimate, None, 2) == "inconclusive"
    assert not statistics.is_decided(estimate, 0.05, 2, None, 0.5)


def test_wild_trials_give_finite_bounds():
    bounds = statistics.interval(statistics.paired([-30, 0, 30], [0, 0, 0]), 1e-5)
    assert math.isfinite(bounds.low)
    assert bounds.high <= 100


@pytest.mark.parametrize(
    ("trials", "low", "high", "expected"),
    [
        (3, -1.9, 1.9, "equivalent"),
        (3, 0.5, 1.5, "equivalent"),
        (3, 0.5, 2.5, "slower"),
        (3, -9, -0.1, "faster"),
        (3, -0.1, 9, "inconclusive"),
        (2, 5, 6, "unreplicated"),
    ],
)
def test_verdicts(trials, low, high, expected):
    assert statistics.verdict(Estimate(0, trials), Interval(low, high), 2) == expected


@pytest.mark.parametrize(
    ("percent", "error", "precision", "expected"),
    [
        (20, 0.04, None, True),
        (20, 0.08, None, False),
        (3, 0.009, None, True),
        (20, 0.04, 1, False),
        (0, 0.02, 9, False),
    ],
)
def test_a_comparison_is_decided_by_direction_and_width(percent, error, precision, expected):
    estimate = Estimate(math.log(1 - percent / 100), 100, error, 99)
    assert statistics.is_decided(estimate, 0.05, 2, precision, 0.5) is expected


def test_rounds_needed_is_the_fewest_that_give_a_verdict():
    def verdict_after(more):
        later = Estimate(-0.03, 4 + more, 0.04 / math.sqrt(4 + more), 3 + more)
        return statistics.verdict(later, statistics.interval(later, 0.05), 2)

    more = statistics.rounds_needed(Estimate(-0.03, 4, 0.02, 3), 0.05, 2)
    assert (verdict_after(more - 1), verdict_after(more)) == ("inconclusive", "slower")
    assert statistics.rounds_needed(Estimate(0, 4, 2.0, 3), 0.05, 2) is None


@pytest.mark.parametrize(("least", "most", "expected"), [(1, 5, [3, 4, 5]), (5, 6, [5, 6]), (1, 2, [2])])
def test_looks_follow_from_the_rounds(least, most, expected):
    assert list(statistics.looks(least, most)) == expected


@given(st.integers(3, 100), st.integers(0, 100))
def test_each_further_look_makes_all_of_them_stricter(least, extra):
    fewer, more = (statistics.alpha_per_look(statistics.looks(least, least + extra + step)) for step in (0, 1))
    assert 0 < more < fewer <= 0.05
    assert (fewer == 0.05) == (extra == 0)


def test_filter_makes_slower_positive_for_throughput_and_duration():
    assert regression(900, 1000) == 10
    assert regression("12.5", "10", higher_is_better="false") == 20


@pytest.mark.parametrize(("value", "baseline"), [(1, 0), (0, 1), (-1, 1), ("nan", 1), (None, 1), ("fast", 1)])
def test_filter_refuses_what_has_no_ratio(value, baseline):
    with pytest.raises(AnsibleFilterError, match="regression"):
        regression(value, baseline)
