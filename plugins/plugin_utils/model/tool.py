"""What a benchmark tool provides: tools/NAME.py has the three functions of Tool, and the role NAME provisions it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol

from .measurement import Measurement
from .plan import Workload
from .record import RawRun
from .steps import Steps


@dataclass(frozen=True)
class Capacity:
    """What the poorest variant will have."""

    memory_bytes: int
    cpus: int
    cpu_flags: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Resolved:
    options: dict[str, Any]
    unit: str
    higher_is_better: bool
    run_seconds: float
    setup_seconds: float
    disk_bytes: dict[str, int]  # by data set, so that workloads that share one count it once
    misfits: list[str] = field(default_factory=list)  # why this host cannot run it; the plan can still be shown
    texts: dict[str, str] = field(default_factory=dict)  # of the user's files, by path; bench_texts brings them back


class Tool(Protocol):
    def resolve(self, options: dict[str, Any], settings: dict[str, Any], capacity: Capacity) -> Resolved:
        """Work out one expanded workload, given all validated bench_* settings. Raises Refused."""

    def steps(self, workload: Workload, provisioned: dict[str, Any]) -> Steps:
        """The workload's steps, from what the tool's role found and made on the host."""

    def measure(self, workload: Workload, run: RawRun) -> Measurement:
        """Raises InvalidRun."""
