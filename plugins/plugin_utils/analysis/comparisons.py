"""The summary's comparisons: the judged number, and the figures that describe and explain it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import median
from typing import Any

from ..model.plan import Plan, Workload
from ..model.trial import Run
from . import statistics
from .evidence import Evidence, Sample, Standing

Row = dict[str, Any]


def describe(plan: Plan, workload: Workload, standing: Standing, evidence: Evidence) -> Row:
    ours, theirs = (evidence.counted(standing, side) for side in standing.sides)
    our_runs, their_runs = _valid_runs(ours), _valid_runs(theirs)
    margin = plan["rules"]["margin_pct"]
    estimate = evidence.estimate(standing)
    bounds = statistics.interval(estimate, standing.alpha) if estimate else None
    if estimate:
        verdict = statistics.verdict(estimate, bounds, margin)
    else:
        verdict = "no_change" if standing.closed == "no_change" else "no_result"
    undecided = estimate if verdict == "inconclusive" else None
    return {
        "host": plan["host"],
        "workload": standing.workload,
        "variant": standing.variant,
        "baseline": standing.baseline,
        "unit": workload["unit"],
        "trials": len(ours),
        "baseline_trials": len(theirs),
        "baseline_value": _value(theirs, workload) if estimate else None,
        "value": _value(ours, workload) if estimate else None,
        "regression_pct": percent(estimate.percent) if estimate else None,
        "ci_low": percent(bounds.low) if bounds else None,
        "ci_high": percent(bounds.high) if bounds else None,
        "verdict": verdict,
        "reason": standing.reason or _reason(verdict, bounds, standing, evidence),
        "rounds_needed": statistics.rounds_needed(undecided, standing.alpha, margin) if undecided else None,
        "closed": standing.closed,
        "last_round": max(standing.rounds, default=None),
        "margin_pct": margin,
        "estimate": _basis(estimate, standing.alpha) if estimate else None,
        "emulated": bool(plan["hardware"] and plan["hardware"]["emulated"]),
        "runs": _spread(our_runs, len(evidence.rejections[standing.workload, standing.variant])),
        "baseline_runs": _spread(their_runs, len(evidence.rejections[standing.workload, standing.baseline])),
        "queries": _queries(ours, theirs) if verdict != "no_change" else [],
        "counters": _beside((run["counters"] for run in their_runs), (run["counters"] for run in our_runs)),
        "details": _beside((run["details"] for run in their_runs), (run["details"] for run in our_runs)),
        "notes": sorted({note for run in our_runs + their_runs for note in run["notes"]}),
    }


def percent(number: float) -> float:
    return round(number, 4) + 0.0  # never -0.0


def _rounded(number: float) -> float:
    return float(f"{number:.10g}")


def _basis(estimate: statistics.Estimate, alpha: float) -> Row:
    return {
        "log_ratio": _rounded(estimate.log_ratio),
        "standard_error": estimate.error and _rounded(estimate.error),
        "degrees": _rounded(estimate.degrees),
        "alpha": _rounded(alpha),
    }


def _valid_runs(samples: list[Sample]) -> list[Run]:
    return [run for sample in samples for run in sample.runs if run["value"]]


def _value(samples: list[Sample], workload: Workload) -> float:
    speed = statistics.mean([sample.speed for sample in samples if sample.speed is not None])
    return _rounded(math.exp(speed if workload["higher_is_better"] else -speed))


def _reason(verdict: str, bounds: statistics.Interval | None, standing: Standing, evidence: Evidence) -> str | None:
    if verdict == "unreplicated":
        return f"an interval needs {statistics.FEWEST_TRIALS} trials of each variant"
    if verdict == "inconclusive" and not bounds:
        return "every trial gave the same difference, so the noise is unknown"
    if verdict == "no_result":
        for side in standing.sides:
            if not evidence.samples[standing.workload, side]:
                return f"{side} has no valid run: {evidence.last_problem(standing.workload, side)}"
        return "no finished round has both variants"
    return None


def _spread(runs: list[Run], rejected: int) -> Row:
    values = [run["value"] for run in runs if run["value"]]
    return {
        "used": len(values),
        "rejected": rejected,
        "mean": _rounded(statistics.mean(values)) if values else None,
        "median": _rounded(median(values)) if values else None,
        "stddev": _rounded(math.sqrt(statistics.variance(values))) if len(values) > 1 else None,
    }


def _beside(theirs: Iterable[dict[str, float]], ours: Iterable[dict[str, float]]) -> dict[str, list[float]]:
    """Each figure's mean as [baseline, variant]."""
    before, after = _gather(theirs), _gather(ours)
    return {
        name: [_rounded(statistics.mean(before[name])), _rounded(statistics.mean(after[name]))]
        for name in before
        if name in after
    }


def _gather(figures: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    gathered = defaultdict(list)
    for figure in filter(None, figures):
        for name, number in figure.items():
            gathered[name].append(number)
    return gathered


def _queries(ours: list[Sample], theirs: list[Sample]) -> list[Row]:
    before, after = _query_seconds(theirs), _query_seconds(ours)
    rows = []
    for name in (name for name in before if name in after):
        old, new = before[name], after[name]
        rows.append(
            {
                "query": name,
                "baseline_seconds": old,
                "seconds": new,
                "regression_pct": percent(statistics.regression(new, old, False)) if old and new else None,
                "timed_out": not (old and new),
            }
        )
    return rows


def _query_seconds(samples: list[Sample]) -> dict[str, float | None]:
    """Each query's geometric mean over trials; None if it ever timed out."""
    trials = (
        {name: _geometric_mean(times) for name, times in _gather(run["queries"] for run in sample.runs).items()}
        for sample in samples
        if any(run["queries"] for run in sample.runs)
    )
    return {name: _geometric_mean(times) for name, times in _gather(trials).items()}


def _geometric_mean(times: list[Any]) -> float | None:
    centre = statistics.geometric_mean(times)
    return centre and _rounded(centre)
