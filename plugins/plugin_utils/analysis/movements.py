"""Whether each comparison's cost has moved since an earlier campaign."""

from __future__ import annotations

from ..model.errors import Refused
from ..model.summary import Movement, Row, StoredEstimate, Summary
from . import statistics
from .comparisons import regression
from .methods import Basis


def between(earlier: Summary, later: Summary) -> list[Movement]:
    """Hosts are matched by name, or with the earlier campaign's only one."""
    before = {(row["host"], *_question(row)): row for row in earlier["comparisons"]}
    only_host = next(iter(earlier["hosts"])) if len(earlier["hosts"]) == 1 else None
    matches = [(before.get((only_host or row["host"], *_question(row))), row) for row in later["comparisons"]]
    if not any(old for old, __ in matches):
        raise Refused("bench_compare: the two campaigns share no host, workload, variant and baseline")
    return [_movement(earlier, old, later, new) for old, new in matches]


def _question(row: Row) -> tuple[str, str, str]:
    return row["workload"], row["variant"], row["baseline"]


def _movement(earlier: Summary, old: Row | None, later: Summary, new: Row) -> Movement:
    obstacle = _other_method(earlier, old, later, new) if old else "the earlier campaign lacks this comparison"
    basis = None
    if old and old["estimate"] and new["estimate"] and not obstacle:
        estimate = statistics.difference(_estimate(new, new["estimate"]), _estimate(old, old["estimate"]))
        # The stricter rate allows for both campaigns' looks and comparisons.
        basis = Basis(estimate, min(old["estimate"]["alpha"], new["estimate"]["alpha"]))
    client_bound = "client" in (new["limit"], old and old["limit"])
    moved = regression(basis, new["margin_pct"], "client" if client_bound else None)
    reasons = [obstacle or (old and _unlike(earlier, old, later, new)), client_bound and "the client was the limit"]
    return {
        "host": new["host"],
        "workload": new["workload"],
        "variant": new["variant"],
        "baseline": new["baseline"],
        "regression_pct": new["regression_pct"],
        "earlier_pct": old["regression_pct"] if old else None,
        "moved_pct": moved["regression_pct"],
        "ci_low": moved["ci_low"],
        "ci_high": moved["ci_high"],
        "verdict": moved["verdict"],
        "reason": "; ".join(reason for reason in reasons if isinstance(reason, str)) or None,
    }


def _estimate(row: Row, stored: StoredEstimate) -> statistics.Estimate:
    trials = min(row["trials"], row["baseline_trials"])
    return statistics.Estimate(stored["log_ratio"], trials, stored["standard_error"], stored["degrees"])


def _other_method(earlier: Summary, old: Row, later: Summary, new: Row) -> str | None:
    then, now = earlier["hosts"][old["host"]]["method"], later["hosts"][new["host"]]["method"]
    if then == now:
        return None
    return (
        f"the earlier campaign has method {then} and this one method {now}; they place and load the server "
        "differently, which itself changes a cost, so measure a new reference campaign"
    )


def _unlike(earlier: Summary, old: Row, later: Summary, new: Row) -> str | None:
    then, now = _conditions(earlier, old), _conditions(later, new)
    differing = [name for name in now if now[name] != then[name]]
    return f"the campaigns differ in {', '.join(differing)}" if differing else None


def _conditions(summary: Summary, row: Row) -> dict[str, object]:
    host, placed = summary["hosts"][row["host"]], row["placement"]
    return {
        "CPU": host["hardware"] and host["hardware"]["cpu_model"],
        "emulation": host["emulated"],
        "kernel": host["state"].get("kernel"),
        "microcode": host["state"].get("microcode"),
        "versions": host["versions"],
        "unit": row["unit"],
        "placement": placed and (placed["server_cpus"], placed["client_cpus"], placed["client_mitigated"]),
        "the workload's options": host["workloads"][row["workload"]]["options"],
    }
