import math

import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis import methods, movements, schedule
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import summarize
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.reports import gate, terminal
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support.campaigns import make_plan, run_campaign


def row_of(plan, **conditions):
    (row,) = summarize([run_campaign(plan, **conditions)])["comparisons"]
    return row


def half_width(row):
    return (row["ci_high"] - row["ci_low"]) / 2


@pytest.mark.parametrize(("interleaved", "drift", "paired"), [(False, 0, False), (True, 0, True), (False, 1, True)])
def test_the_interval_is_welchs_unless_variants_take_turns_or_the_host_drifts(interleaved, drift, paired):
    def tamper(trial):
        trial["runs"]["read"][0]["value"] *= 1 + drift * trial["round"]

    plan = make_plan(method=2, runs=1, min_rounds=5, max_rounds=5) | {"interleaved": interleaved}
    campaign = run_campaign(plan, tamper=tamper)
    (row,) = summarize([campaign])["comparisons"]
    ours, theirs = (
        [math.log(trial["runs"]["read"][0]["value"]) for trial in campaign["trials"] if trial["variant"] == name]
        for name in ("other", "base")
    )
    result = stats.ttest_rel(ours, theirs) if paired else stats.ttest_ind(ours, theirs, equal_var=False)
    high, low = (100 * (1 - math.exp(bound)) for bound in result.confidence_interval(1 - row["estimate"]["alpha"]))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((low, high), abs=1e-3)
    assert row["estimate"]["alpha"] <= 0.045


@given(st.integers(), st.floats(10, 50), st.floats(0.5, 4))
def test_a_comparison_closes_at_a_quarter_of_its_estimate(seed, effect, noise):
    row = row_of(make_plan(method=2), effects={"other": effect}, noise=noise, seed=seed)
    assert row["closed"] != "decided" or half_width(row) <= max(2, row["regression_pct"] / 4) + 1e-3


@given(st.integers(1, 99), st.integers(1, 99))
def test_every_look_up_to_100_rounds_has_some_of_the_error_rate(least, most):
    method = methods.of(make_plan(method=2, min_rounds=min(least, most), max_rounds=most))
    assert all(0 < method.alpha(pairs) <= 0.045 + 1e-9 for pairs in method.looks)
    assert all(1e-4 < method.alpha(pairs) <= 0.005 for pairs in range(most + 1, 101))


def test_a_hopeless_comparison_is_given_up_and_the_report_says_so():
    campaigns = [run_campaign(make_plan(method=2), noise=20, seed=seed) for seed in range(40)]
    assert sum(len(campaign["trials"]) for campaign in campaigns) < 0.65 * 40 * 24
    summary = summarize([min(campaigns, key=lambda campaign: len(campaign["trials"]))])
    assert (summary["comparisons"][0]["closed"], summary["complete"]) == ("too_noisy", True)
    assert "given up after round 5: it is too noisy for 12 rounds to decide" in terminal.render(summary)


@pytest.mark.parametrize("rules", [{}, {"method": 2, "min_rounds": 12}])
def test_neither_an_old_plan_nor_one_with_fixed_rounds_gives_up(rules):
    assert {row_of(make_plan(**rules), noise=20, seed=seed)["last_round"] for seed in range(10)} == {12}


def test_intervals_hold_under_unequal_noise_and_are_narrower_than_method_1s():
    old, new = (
        [
            row_of(make_plan(method=method, runs=1), effects={"other": 25}, noisier={"base": 3}, seed=seed)
            for seed in range(300)
        ]
        for method in (1, 2)
    )
    assert sum(row["ci_low"] <= 25 <= row["ci_high"] for row in new) >= 0.94 * len(new)
    assert sum(map(half_width, old)) > 1.4 * sum(map(half_width, new))


def test_campaigns_of_two_methods_get_no_verdict_and_no_gate_passes_on_that():
    earlier, later = (summarize([run_campaign(make_plan(method=method))]) for method in (None, 2))
    (moved,) = later["movements"] = movements.between(earlier, later)
    assert (moved["verdict"], moved["moved_pct"], moved["ci_low"]) == ("no_result", None, None)
    assert "has method 1 and this one method 2" in moved["reason"]
    assert "method 2" in gate.failures("movements[?ci_low > `2`]", later)[0]
    assert not gate.failures("comparisons[?ci_low > `50`]", later)


def test_a_later_method_is_refused():
    with pytest.raises(Refused, match="method 3: upgrade"):
        schedule.Progress(make_plan(method=3), [])


def test_the_waiting_visits_are_the_rest_of_the_round_in_its_order():
    plan = make_plan(["base", "a", "b", "c"], method=2, min_rounds=4, max_rounds=4)
    trials = run_campaign(plan)["trials"]
    for done in range(len(trials) + 1):
        waiting = [(each.round, each.variant) for each in schedule.Progress(plan, trials[:done]).waiting_visits()]
        assert waiting == [(each["round"], each["variant"]) for each in trials[done : done // 4 * 4 + 4]]
