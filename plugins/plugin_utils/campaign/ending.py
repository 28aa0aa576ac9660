"""When a host counts as restored, what is stored of a command's end, and what fails the play."""

from __future__ import annotations

from dataclasses import dataclass

from ..analysis import schedule
from ..model.facts import Facts
from ..model.trial import Campaign
from . import resume


@dataclass(frozen=True)
class Command:
    """What one run of a playbook did to one host."""

    restoring: bool  # it is restore.yml
    alone: bool  # no other host shares its results folder
    facts: Facts | None  # None if the host could not be read
    claimed: bool
    measured: bool  # it froze the plan
    differences: list[str] | None  # from the host's record; None unless they were compared
    error: str | None


@dataclass(frozen=True)
class Outcome:
    restored: bool
    error: str | None
    stored: bool  # whether the results folder gets an ending
    problems: list[str]
    message: str | None


def conclude(command: Command, campaign: Campaign | None) -> Outcome:
    """The campaign is None where its results cannot be read."""
    restored = _is_restored(command)
    error = command.error
    if not error and command.measured and campaign and campaign["plan"]:
        error = schedule.abandoned(campaign["plan"], campaign["trials"])
    problems = [*filter(None, [error]), *(f"not restored: {each}" for each in command.differences or [])]
    message = None
    if command.restoring and restored:
        message = "restored, and equal to its record" if command.claimed else "nothing to restore"
    elif command.restoring and not problems:
        problems.append("not restored: a campaign has changed the host's boot; set bench_dedicated_host to undo that")
    return Outcome(restored, error, campaign is not None and _is_stored(command, campaign), problems, message)


def _is_restored(command: Command) -> bool:
    facts = command.facts
    if not facts or (command.restoring and facts["needs_consent"]):
        return False
    untouched = not (command.claimed or facts["recorded"] or facts["in_variant"])
    return untouched or command.differences == []


def _is_stored(command: Command, campaign: Campaign) -> bool:
    if campaign["plan"]:
        # A command that was refused must not mark a live campaign, or a finished one.
        return command.measured or (command.claimed and resume.is_unfinished(campaign))
    # The other hosts' report says why this one has no results.
    return not command.restoring and not command.alone
