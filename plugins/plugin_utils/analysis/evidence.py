"""What the stored trials say about each comparison: its samples, its interval, and why it closed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..model.plan import Plan, State
from ..model.trial import Run, Trial
from . import statistics

Closing = Literal["decided", "no_change", "failed", "timed_out", "max_rounds", "budget", "imported"]


class Sample(NamedTuple):
    """One trial on one workload."""

    speed: float | None  # the logarithm of its value, negated for a duration; None if a query timed out
    runs: list[Run]


@dataclass
class Standing:
    """One comparison on one workload."""

    workload: str
    variant: str
    baseline: str
    paired: bool = True
    rounds: list[int] = field(default_factory=list)  # those with a complete pair
    alpha: float = statistics.ALPHA
    closed: Closing | None = None
    reason: str | None = None

    @property
    def sides(self) -> tuple[str, str]:
        return self.variant, self.baseline


class Evidence:
    """Trials, indexed by workload and variant."""

    def __init__(self, plan: Plan, trials: Iterable[Trial] = ()) -> None:
        self._signs = {workload["name"]: 1 if workload["higher_is_better"] else -1 for workload in plan["workloads"]}
        # By round, or by the trial's number where there are no rounds.
        self.samples: dict[tuple[str, str], dict[int, Sample]] = defaultdict(dict)
        self.rejections: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.timeouts: dict[tuple[str, str], str] = {}
        self.failures: dict[str, list[str]] = defaultdict(list)
        self.states: dict[str, State] = {}
        for trial in trials:
            self.add(trial)

    def add(self, trial: Trial) -> None:
        variant = trial["variant"]
        if trial["failure"]:
            self.failures[variant].append(trial["failure"])
            return
        self.states.setdefault(variant, trial["state"])
        for workload, runs in trial["runs"].items():
            key = workload, variant
            values = [run["value"] for run in runs if run["value"]]
            speed = self._signs[workload] * statistics.mean_log(values) if values else None
            late = None
            if len(values) < len(runs):
                self.rejections[key] += [rejection(run) for run in runs if not run["value"]]
                late = next(filter(timed_out_queries, runs), None)
            if late:
                # The runs that did finish are the fast ones, and would flatter the variant.
                self.timeouts.setdefault(key, f"the suite is incomplete in {variant}: {rejection(late)}")
                speed = None
            slot = trial["round"] or trial["number"]
            earlier = self.samples[key].get(slot)
            # A retry replaces the attempt before it, but cannot undo a timeout.
            if (values or late) and not (earlier and earlier.speed is None):
                self.samples[key][slot] = Sample(speed, runs)

    def counted(self, standing: Standing, variant: str) -> list[Sample]:
        samples = self.samples[standing.workload, variant]
        return [samples[number] for number in standing.rounds] if standing.paired else list(samples.values())

    def estimate(self, standing: Standing) -> statistics.Estimate | None:
        if standing.closed in ("no_change", "timed_out"):
            return None
        ours, theirs = (
            [sample.speed for sample in self.counted(standing, side) if sample.speed is not None]
            for side in standing.sides
        )
        if not (ours and theirs):
            return None
        return statistics.paired(ours, theirs) if standing.paired else statistics.welch(ours, theirs)

    def timeout(self, standing: Standing) -> str | None:
        return self.timeouts.get((standing.workload, standing.variant)) or self.timeouts.get(
            (standing.workload, standing.baseline)
        )

    def last_problem(self, workload: str, variant: str) -> str:
        problems = self.rejections[workload, variant] or self.failures[variant]
        return problems[-1] if problems else "it has no run"


def timed_out_queries(run: Run) -> list[str]:
    return [name for name, seconds in run["queries"].items() if seconds is None]


def rejection(run: Run) -> str:
    late = timed_out_queries(run)
    return run["rejected"] or (f"query {late[0]} timed out" if late else "it measured nothing")


def imported_standings(plan: Plan, evidence: Evidence, paired: bool) -> list[Standing]:
    """Nobody scheduled an import, so each comparison gets one look at all of its trials."""
    # Our own samples.csv says after which round a comparison was frozen.
    frozen = {tuple(names): last for *names, last in plan["inputs"].get("frozen", [])}
    standings = []
    for workload in (entry["name"] for entry in plan["workloads"]):
        present = [
            Standing(workload, pair["variant"], pair["baseline"], paired, closed="imported")
            for pair in plan["comparisons"]
            if (workload, pair["variant"]) in evidence.samples or (workload, pair["variant"]) in evidence.rejections
        ]
        for standing in present:
            standing.alpha = statistics.ALPHA / len(present)
            ours, theirs = (evidence.samples[workload, side] for side in standing.sides)
            if paired:
                last = frozen.get((workload, *standing.sides), float("inf"))
                standing.rounds = sorted(number for number in ours.keys() & theirs.keys() if number <= last)
                if ours and theirs and (alone := sum(number <= last for number in ours.keys() ^ theirs.keys())):
                    standing.reason = f"trials without a partner in their round, which do not count: {alone}"
            if any(sample.speed is None for side in standing.sides for sample in evidence.counted(standing, side)):
                standing.closed, standing.reason = "timed_out", evidence.timeout(standing)
        standings += present
    return standings
