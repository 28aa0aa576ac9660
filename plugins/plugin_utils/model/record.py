"""The raw record of an attempt, as the host wrote it."""

from __future__ import annotations

from typing import TypedDict


class StepResult(TypedDict):
    name: str
    output: str  # stdout and stderr together
    exit_code: int
    timed_out: bool
    seconds: float


class RawRun(TypedDict):
    """A run whose steps all succeeded or were allowed to fail."""

    steps: dict[str, StepResult]  # before, run and after, by name
    counters: dict[str, float]  # see module_utils/counters.py; server_cpu_seconds is one
