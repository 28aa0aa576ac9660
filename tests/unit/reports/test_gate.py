import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import summarize
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import gate_expression
from ansible_collections.perflab.mitigations.plugins.plugin_utils.reports import gate
from support import scenarios


@pytest.mark.parametrize(
    ("expression", "matches"),
    [
        ("comparisons[?ci_low > `5`]", 1),
        ("comparisons[?ci_low > `50`]", 0),
        ("comparisons[?verdict == 'slower' && workload != 'x'].variant", 1),
        ("length(comparisons[?runs.rejected > `0`])", 0),
        ("max_by(comparisons, &regression_pct).regression_pct > `5`", 1),
        ("comparisons[].queries[] | [?timed_out]", 0),
        ("values(hosts)[?!restored]", 0),
        ("hosts.*.variants.*[] | [?status == 'failed']", 0),
        ("hosts.db1.hardware.emulated", 1),
        ("comparisons[:1].counters.system_ms[0]", 1),
    ],
)
def test_sound_expressions_pass_the_check_and_match(expression, matches):
    gate_expression.check(expression)
    assert len(gate.failures(expression, summarize(scenarios.pair(effect=20)))) == matches


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("comparisons[?ci_low > 5]", "backticks"),
        ("comparison[?ci_low > `5`]", "did you mean comparisons"),
        ("comparisons[?ci_lo > `5`]", "did you mean ci_low"),
        ("comparisons[?ci_low > '5']", "write `5`"),
        ("comparisons[?verdict == 'slowr']", "did you mean slower"),
        ('comparisons[?verdict == "slower"]', "no field 'slower'"),
        ("comparisons.ci_low", "a list has no field"),
        ("hosts.*.restord", "did you mean restored"),
        ("max_by(comparisons, &regresion_pct)", "did you mean regression_pct"),
        ("lenght(comparisons)", "did you mean length"),
        ("(" * 999 + "a" + ")" * 999, "recursion"),
    ],
)
def test_slips_are_refused_with_their_cause(expression, message):
    with pytest.raises(Refused, match=f"(?s)bench_fail_when.*{message}"):
        gate_expression.check(expression)


def test_a_comparison_without_an_interval_fails_the_gate():
    (failure,) = gate.failures("comparisons[?ci_low > `90`]", summarize(scenarios.suite()))
    assert "late against default on tpch (db1): it has no interval" in failure


def test_an_expression_that_cannot_be_evaluated_fails_the_gate():
    (failure,) = gate.failures("abs(comparisons)", summarize(scenarios.pair()))
    assert "could not be evaluated" in failure
