"""What a campaign has measured. It is plain JSON, and is never rewritten once stored."""

from __future__ import annotations

from typing import TypedDict

from .plan import Plan, State


class Run(TypedDict):
    value: float | None  # in the workload's unit; None when rejected
    rejected: str | None
    queries: dict[str, float | None]  # seconds per query of a suite; None for one that timed out
    details: dict[str, float]  # what else the tool reported, such as latency_ms
    counters: dict[str, float]  # the host's counters, per transaction or query
    notes: list[str]  # such as "I/O bound"


# Runs share its empty parts: nothing writes to a run, and an import may have a million.
BLANK_RUN: Run = {"value": None, "rejected": None, "queries": {}, "details": {}, "counters": {}, "notes": []}


class Trial(TypedDict):
    """One attempt at a trial, as judged when it ended."""

    number: int  # counts a campaign's attempts, from 1
    round: int | None  # from 1; None for unpaired imports
    variant: str
    started: float | None  # seconds since the epoch; None for imports
    seconds: float  # of machine time, entering the variant included
    failure: str | None  # why the variant was not entered, or its proof failed; there are no runs then
    state: State
    disturbances: list[str]  # evidence of outside interference; the runs still count
    runs: dict[str, list[Run]]  # by workload, without warm-ups


class Ending(TypedDict):
    """How one invocation left the host."""

    ended: str
    restored: bool
    differences: list[str]  # from the record on the host
    error: str | None


class Campaign(TypedDict):
    host: str
    plan: Plan | None  # None for a host that was refused, or lost, before its first trial
    trials: list[Trial]
    ending: Ending | None  # the latest; None while it runs, after a kill, and for imports
