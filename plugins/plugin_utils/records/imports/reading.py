"""What both kinds of import are read into, and their limits."""

from __future__ import annotations

from typing import NamedTuple

from ...model.errors import Refused

MOST_BYTES = 256 * 2**20
MOST_ROWS = 2_000_000
MOST_FILES = 200_000
MOST_COMPARISONS = 20_000
LONGEST_NAME = 200
SMALLEST_VALUE, LARGEST_VALUE = 1e-12, 1e15
DEFAULT_HOST = "imported"


class Unit(NamedTuple):
    name: str
    higher_is_better: bool


UNITS = {"tps": Unit("tps", True), "seconds": Unit("seconds", False)}


class Reading(NamedTuple):
    """One run, or one query of a run."""

    where: str  # its line or file
    host: str
    variant: str
    workload: str
    trial: str
    value: float | None
    unit: Unit | None
    rejected: str = ""
    round: str = ""
    query: str = ""
    conditions: tuple[tuple[str, object], ...] = ()  # such as the scale: alike within a workload
    closed_against: str = ""  # baselines, between bars, whose comparison was frozen before this round


def refusal(where: str, cause: str) -> Refused:
    return Refused(f"bench_import: {where}: {cause}")
