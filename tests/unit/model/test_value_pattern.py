import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model import value_pattern
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import InvalidRun, Refused
from hypothesis import given
from hypothesis import strategies as st

PATTERN = r"^GET: (\S+) requests$"


@given(st.lists(st.floats(1e-9, 1e20), min_size=1), st.sampled_from(["\n", "\r", "\r\n"]))
def test_the_last_match_is_the_value(values, ending):
    value_pattern.check(PATTERN, "value")
    text = "".join(f"GET: {value} requests{ending}" for value in values)
    assert value_pattern.last_value(PATTERN, text) == values[-1]


@pytest.mark.parametrize("found", ["0", "-3", "nan", "inf", "1e999", "1,234", "1_0", "1.2.3"])
def test_only_a_plain_positive_number_is_a_value(found):
    with pytest.raises(InvalidRun, match=f"found '{found}'"):
        value_pattern.last_value(PATTERN, f"GET: 5 requests\nGET: {found} requests\n")


@pytest.mark.parametrize(("text", "ending"), [("", "It is empty"), ("a\nConnection refused\n\n", "Connection refused")])
def test_output_without_a_match_is_quoted(text, ending):
    with pytest.raises(InvalidRun, match=f"no match.*{ending}"):
        value_pattern.last_value(PATTERN, text)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("([0-9", "not a regular"), ("(1{99999999999})", "not a regular"), ("tps", "0 groups"), ("(a)(b)", "2 groups")],
)
def test_a_bad_pattern_is_refused_under_its_variable(pattern, cause):
    with pytest.raises(Refused, match=f"^value: .*{cause}"):
        value_pattern.check(pattern, "value")


def test_a_pattern_has_a_longest_length():
    with pytest.raises(Refused, match="longer than 1,000"):
        value_pattern.check("(1)" + "a" * 1000, "value")
