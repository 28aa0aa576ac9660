import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.campaign.ending import Command, conclude
from support.campaigns import make_plan

CLEAN = {"recorded": False, "in_variant": False, "needs_consent": False}
NO_PLAN = {"host": "db1", "plan": None, "trials": [], "ending": None}
UNFINISHED = NO_PLAN | {"plan": make_plan()}


def ended(campaign=UNFINISHED, **changes):
    usual = {"restoring": False, "alone": True, "facts": CLEAN, "claimed": False, "measured": False}
    return conclude(Command(**usual | {"differences": None, "error": None} | changes), campaign)


@pytest.mark.parametrize(
    ("changes", "restored"),
    [
        ({}, True),
        ({"facts": None}, False),
        ({"facts": CLEAN | {"recorded": True}}, False),
        ({"facts": CLEAN | {"in_variant": True}}, False),
        ({"claimed": True}, False),
        ({"claimed": True, "differences": []}, True),
        ({"claimed": True, "differences": ["/etc/fstab has changed"]}, False),
        ({"claimed": True, "differences": [], "facts": CLEAN | {"needs_consent": True}}, False),
    ],
)
def test_restored_means_untouched_or_checked_equal_and_all_else_fails_a_restore(changes, restored):
    outcome = ended(restoring=True, **changes)
    assert outcome.restored == restored == (not outcome.problems) == bool(outcome.message)


def test_the_error_and_every_difference_fail_the_play():
    outcome = ended(claimed=True, differences=["a", "b"], error="lost")
    assert outcome.problems == ["lost", "not restored: a", "not restored: b"]


@pytest.mark.parametrize(
    ("campaign", "changes", "stored"),
    [
        (UNFINISHED, {"error": "another campaign is live"}, False),
        (UNFINISHED, {"claimed": True, "restoring": True}, True),
        (UNFINISHED, {"claimed": True, "measured": True, "error": "lost"}, True),
        (NO_PLAN, {"error": "refused"}, False),
        (NO_PLAN, {"error": "refused", "alone": False}, True),
        (NO_PLAN, {"restoring": True, "alone": False}, False),
        (None, {"claimed": True, "restoring": True}, False),
    ],
)
def test_only_a_command_with_a_say_in_the_campaign_marks_it(campaign, changes, stored):
    assert ended(campaign, **changes).stored == stored
