import json
import math

import jsonschema
import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis import movements
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import (
    DISTURBED,
    EMULATED,
    GUEST,
    summarize,
)
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import gate_expression
from support import scenarios
from support.campaigns import make_plan, make_run, make_workload, run_campaign

SCHEMA = json.loads(gate_expression.SCHEMA_FILE.read_text())


def with_values(values, **rules):
    """The summary of a campaign in which each trial of a variant has the same runs."""

    def tamper(trial):
        trial["runs"]["read"] = [make_run(value) for value in values[trial["variant"]]]

    return summarize([run_campaign(make_plan(**rules), tamper=tamper)])


@pytest.mark.parametrize("name", scenarios.ALL)
def test_summaries_follow_the_schema(name):
    summary = summarize(scenarios.ALL[name]())
    summary["movements"] = movements.between(summary, summary)
    jsonschema.validate(json.loads(json.dumps(summary, allow_nan=False)), SCHEMA)


def test_a_trial_is_the_geometric_mean_of_its_runs():
    (row,) = with_values({"base": [100, 400], "other": [10, 100, 1000]}, max_rounds=1)["comparisons"]
    assert (row["baseline_value"], row["value"], row["regression_pct"]) == (200, 100, 50)
    assert (row["verdict"], row["ci_low"], row["ci_high"]) == ("unreplicated", None, None)
    assert row["runs"] == pytest.approx({"used": 3, "rejected": 0, "mean": 370, "median": 100, "stddev": 547.4486})


def test_slower_is_positive_for_durations_and_throughputs():
    plan = make_plan(workloads=["read", make_workload("queries", unit="seconds")])
    throughput, duration = summarize([run_campaign(plan, effects={"other": 30})])["comparisons"]
    assert throughput["verdict"] == duration["verdict"] == "slower"
    assert throughput["value"] < throughput["baseline_value"]
    assert duration["regression_pct"] == pytest.approx(100 * (1 - duration["baseline_value"] / duration["value"]), 1e-4)


def test_a_variant_whose_runs_all_fail_has_no_number():
    summary = with_values({"base": [100], "other": [None, None]})
    (row,) = summary["comparisons"]
    assert (row["verdict"], row["value"], row["regression_pct"]) == ("no_result", None, None)
    variant = summary["hosts"]["db1"]["variants"]["other"]
    assert (variant["status"], variant["reason"]) == ("failed", "a client aborted")


def test_identical_trials_give_no_verdict():
    (row,) = with_values({"base": [100], "other": [100]})["comparisons"]
    assert (row["verdict"], row["regression_pct"], row["ci_low"]) == ("inconclusive", 0, None)
    assert "noise is unknown" in row["reason"]


def test_an_inconclusive_comparison_says_how_many_more_rounds_it_needs():
    def tamper(trial):
        trial["runs"]["read"] = [make_run(100 if trial["variant"] == "base" else 85 + 5 * trial["round"])]

    (row,) = summarize([run_campaign(make_plan(max_rounds=3), tamper=tamper)])["comparisons"]
    assert (row["verdict"], row["closed"]) == ("inconclusive", "max_rounds")
    assert row["rounds_needed"] > 0


def test_a_timeout_in_one_run_leaves_the_suite_without_a_number():
    rows = {row["variant"]: row for row in summarize(scenarios.suite())["comparisons"]}
    assert (rows["late"]["regression_pct"], rows["late"]["closed"]) == (None, "timed_out")
    assert [query["query"] for query in rows["late"]["queries"] if query["timed_out"]] == ["17"]
    ratio = math.prod(query["baseline_seconds"] / query["seconds"] for query in rows["ibrs"]["queries"]) ** (1 / 22)
    assert rows["ibrs"]["regression_pct"] == pytest.approx(100 * (1 - ratio), abs=1e-3)


def test_a_guest_has_caveats_changes_and_counters():
    summary = summarize(scenarios.pair())
    host = summary["hosts"]["db1"]
    assert host["emulated"]
    assert host["caveats"] == [EMULATED, GUEST]
    assert host["variants"]["unmitigated"]["changes"] == {"meltdown": ["Mitigation: PTI", "Vulnerable"]}
    assert summary["comparisons"][0]["counters"]["system_ms"] == [0.31, 0.22]


def test_only_many_disturbed_trials_are_a_caveat():
    assert summarize(scenarios.twelve())["hosts"]["db1"]["caveats"] == []
    assert summarize(scenarios.hostile())["hosts"]["@host <b>"]["caveats"] == [DISTURBED]


def test_hosts_without_a_result_are_in_the_summary():
    summary = summarize(scenarios.fleet())
    assert not summary["complete"]
    assert [name for name, host in summary["hosts"].items() if not host["complete"]] == ["db18", "db19"]
    assert summary["hosts"]["db19"]["error"] == "another database is running"


def test_attribution_ranks_the_groups_and_measures_the_shortfall():
    (ranking,) = summarize(scenarios.attribution())["hosts"]["db1"]["attribution"]
    assert [group["title"] for group in ranking["groups"]] == ["PTI", "MDS", "SRBDS"]
    assert [group["cost_pct"] for group in ranking["groups"]] == pytest.approx([12, 4, 0], abs=0.5)
    assert all(group["ci_low"] < group["cost_pct"] < group["ci_high"] for group in ranking["groups"])
    assert ranking["shortfall_pct"] == pytest.approx(20 - 100 * (1 - 0.88 * 0.96), abs=0.6)


def test_false_verdicts_are_rare_under_drift_and_slow_boots():
    plans = (make_plan(runs=1, seed=seed) for seed in range(500))
    campaigns = (run_campaign(plan, drift=0.3, slow_boots=5, seed=plan["rules"]["seed"]) for plan in plans)
    verdicts = [summarize([campaign])["comparisons"][0]["verdict"] for campaign in campaigns]
    assert verdicts.count("slower") + verdicts.count("faster") <= 25


def test_a_cost_that_has_moved_is_told_from_one_that_has_not():
    def campaign(host, read):
        plan = make_plan(workloads=["read", "write"], host=host, min_rounds=8)
        return summarize([run_campaign(plan, effects={("other", "read"): read, "other": 5}, noise=0.3, seed=host)])

    read, write = movements.between(campaign("old", 10), campaign("new", 28))
    assert (read["verdict"], write["verdict"]) == ("slower", "equivalent")
    assert read["ci_low"] < 100 * (1 - 0.72 / 0.9) < read["ci_high"]


def test_campaigns_with_nothing_in_common_are_not_compared():
    with pytest.raises(Refused, match="bench_compare"):
        movements.between(summarize(scenarios.pair()), summarize(scenarios.suite()))
