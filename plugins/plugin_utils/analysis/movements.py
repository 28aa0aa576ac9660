"""Whether each comparison's cost has moved since an earlier campaign."""

from __future__ import annotations

from ..model.errors import Refused
from . import statistics
from .comparisons import Row, percent
from .summary import Summary


def between(earlier: Summary, later: Summary) -> list[Row]:
    """Hosts are matched by name, or with the earlier campaign's only one."""
    before = {(row["host"], *_question(row)): row for row in earlier["comparisons"]}
    only_host = next(iter(earlier["hosts"])) if len(earlier["hosts"]) == 1 else None
    matches = [(before.get((only_host or row["host"], *_question(row))), row) for row in later["comparisons"]]
    if not any(old for old, __ in matches):
        raise Refused("bench_compare: the two campaigns share no host, workload, variant and baseline")
    return [_movement(old, new, _unlike(earlier, old, later, new)) for old, new in matches]


def _question(row: Row) -> tuple[str, str, str]:
    return row["workload"], row["variant"], row["baseline"]


def _movement(old: Row | None, new: Row, reason: str | None) -> Row:
    estimate = bounds = None
    if old and old["estimate"] and new["estimate"]:
        estimate = statistics.difference(_estimate(new), _estimate(old))
        # The stricter rate allows for both campaigns' looks and comparisons.
        bounds = statistics.interval(estimate, min(old["estimate"]["alpha"], new["estimate"]["alpha"]))
    return {
        **{key: new[key] for key in ("host", "workload", "variant", "baseline", "regression_pct")},
        "earlier_pct": old["regression_pct"] if old else None,
        "moved_pct": percent(estimate.percent) if estimate else None,
        "ci_low": percent(bounds.low) if bounds else None,
        "ci_high": percent(bounds.high) if bounds else None,
        "verdict": statistics.verdict(estimate, bounds, new["margin_pct"]) if estimate else "no_result",
        "reason": reason,
    }


def _estimate(row: Row) -> statistics.Estimate:
    stored = row["estimate"]
    trials = min(row["trials"], row["baseline_trials"])
    return statistics.Estimate(stored["log_ratio"], trials, stored["standard_error"], stored["degrees"])


def _unlike(earlier: Summary, old: Row | None, later: Summary, new: Row) -> str | None:
    if not old:
        return "the earlier campaign lacks this comparison"
    then, now = _conditions(earlier, old), _conditions(later, new)
    differing = [name for name in now if now[name] != then[name]]
    return f"the campaigns differ in {', '.join(differing)}" if differing else None


def _conditions(summary: Summary, row: Row) -> Row:
    host = summary["hosts"][row["host"]]
    return {
        "CPU": (host["hardware"] or {}).get("cpu_model"),
        "emulation": host["emulated"],
        "kernel": host["state"].get("kernel"),
        "microcode": host["state"].get("microcode"),
        "versions": host["versions"],
        "unit": row["unit"],
        "the workload's options": host["workloads"][row["workload"]]["options"],
    }
