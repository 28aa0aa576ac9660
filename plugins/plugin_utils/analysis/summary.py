"""summary.json, from stored campaigns. summary.schema.json describes every field."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

from ..kernel import proof
from ..model.plan import FORMAT, Plan, Variant
from ..model.trial import Campaign, Trial
from .comparisons import Row, describe, percent
from .evidence import Evidence, Standing, imported_standings
from .schedule import Progress

Summary = dict[str, Any]

EMULATED = "The CPU is emulated: these numbers show that the campaign works, not what real hardware does."
GUEST = "This host is a guest: the hypervisor's mitigations and microcode were not measured."
IMPORTED = "These runs were imported: nothing proves which mitigations were active."
DISTURBED = "Over a quarter of the trials were disturbed from outside: see the warnings."
REQUEST_KEYS = ("cmdline", "cmdline_remove", "kernel", "packages", "runtime", "process")


def summarize(campaigns: list[Campaign]) -> Summary:
    hosts, comparisons = {}, []
    for campaign in campaigns:
        hosts[campaign["host"]] = host = _unmeasured_host(campaign)
        if campaign["plan"]:
            measured, rows = _measured_host(campaign["plan"], campaign["trials"])
            host.update(measured, error=host["error"] or measured["error"])
            comparisons += rows
    complete = bool(hosts) and all(host["complete"] for host in hosts.values())
    return {"format": FORMAT, "complete": complete, "hosts": hosts, "comparisons": comparisons, "movements": []}


def _unmeasured_host(campaign: Campaign) -> Row:
    ending = campaign["ending"]
    return {
        "complete": False,
        "error": ending["error"] if ending else None,
        "restored": ending["restored"] if ending else None,
        "differences": ending["differences"] if ending else [],
        "emulated": False,
        "imported": False,
        "id": None,
        "created": None,
        "hardware": None,
        "cmdline": "",
        "state": {},
        "versions": {},
        "rules": None,
        "baseline": None,
        "trials": 0,
        "machine_seconds": 0,
        "variants": {},
        "workloads": {},
        "attribution": [],
        "caveats": [],
        "warnings": [],
        "notes": [],
    }


def _measured_host(plan: Plan, trials: list[Trial]) -> tuple[Row, list[Row]]:
    evidence, standings, error = _replay(plan, trials)
    workloads = {workload["name"]: workload for workload in plan["workloads"]}
    rows = [describe(plan, workloads[standing.workload], standing, evidence) for standing in standings]
    hardware = plan["hardware"]
    disturbed = sum(bool(trial["disturbances"]) for trial in trials)
    caveats = {
        EMULATED: hardware and hardware["emulated"],
        GUEST: hardware and hardware["virtual"],
        IMPORTED: plan["imported"],
        DISTURBED: disturbed > len(trials) / 4,
    }
    entered = Counter(trial["variant"] for trial in trials if not trial["failure"])
    measured = {variant for (__, variant), samples in evidence.samples.items() if samples}
    host = {
        "complete": not error and all(standing.closed for standing in standings),
        "error": error,
        "emulated": bool(caveats[EMULATED]),
        "imported": plan["imported"],
        "id": plan["id"],
        "created": plan["created"],
        "hardware": hardware,
        "cmdline": plan["default_cmdline"],
        "state": plan["default_state"],
        "versions": plan["versions"],
        "rules": plan["rules"],
        "baseline": plan["baseline"],
        "trials": len(trials),
        "machine_seconds": round(sum(trial["seconds"] for trial in trials), 1),
        "variants": {
            variant["name"]: _variant(plan, variant, evidence, entered[variant["name"]], variant["name"] in measured)
            for variant in plan["variants"]
        },
        "workloads": {
            name: {key: value for key, value in workload.items() if key not in ("name", "run_seconds", "setup_seconds")}
            for name, workload in workloads.items()
        },
        "attribution": _attribution(plan, rows),
        "caveats": [caveat for caveat, applies in caveats.items() if applies],
        "warnings": _warnings(evidence, trials),
        "notes": plan["notes"],
    }
    return host, rows


def _replay(plan: Plan, trials: list[Trial]) -> tuple[Evidence, list[Standing], str | None]:
    if not plan["imported"]:
        progress = Progress(plan, trials)
        return progress.evidence, progress.standings, progress.abandoned()
    evidence = Evidence(plan, trials)
    return evidence, imported_standings(plan, evidence, paired=any(trial["round"] for trial in trials)), None


def _variant(plan: Plan, variant: Variant, evidence: Evidence, trials: int, measured: bool) -> Row:
    name = variant["name"]
    state, baseline_state = evidence.states.get(name), evidence.states.get(plan["baseline"])
    status, reason = "measured", None
    if not measured:
        status = "failed" if trials or evidence.failures[name] else "unmeasured"
    if status == "failed":
        rejections = [each for (__, owner), reasons in evidence.rejections.items() if owner == name for each in reasons]
        reason = (evidence.failures[name] or rejections or ["it has no run"])[-1]
    return {
        "status": status,
        "reason": reason,
        "trials": trials,
        "request": {key: value for key, value in variant.items() if key in REQUEST_KEYS and value},
        "changes": proof.changes(baseline_state, state) if state and baseline_state else {},
    }


def _warnings(evidence: Evidence, trials: list[Trial]) -> list[Row]:
    """Equal warnings are counted, so that the list stays short however long the campaign."""
    counts: Counter[tuple[str, str, str | None, str]] = Counter()
    for variant, failures in evidence.failures.items():
        counts.update(("failed_attempt", variant, None, failure) for failure in failures)
    for (workload, variant), reasons in evidence.rejections.items():
        counts.update(("rejected_run", variant, workload, reason) for reason in reasons)
    counts.update(("disturbance", trial["variant"], None, text) for trial in trials for text in trial["disturbances"])
    return [
        {"kind": kind, "variant": variant, "workload": workload, "text": text, "count": count}
        for (kind, variant, workload, text), count in counts.items()
    ]


def _attribution(plan: Plan, rows: list[Row]) -> list[Row]:
    """Per workload, the groups of mitigations by cost. A group costs what the baseline loses against it being off."""
    groups = {variant["name"]: variant["group"] for variant in plan["variants"] if variant["group"]}
    rankings = []
    for workload in plan["workloads"] if groups else []:
        parts, whole = [], None
        for row in rows:
            group = groups.get(row["variant"])
            if not group or (row["workload"], row["baseline"]) != (workload["name"], plan["baseline"]):
                continue
            entry = {
                "variant": row["variant"],
                "title": group["title"],
                "reopens": group["reopens"],
                "cost_pct": _cost(row["regression_pct"]),
                "ci_low": _cost(row["ci_high"]),
                "ci_high": _cost(row["ci_low"]),
                "verdict": row["verdict"],
            }
            if group["whole"]:
                whole = entry
            else:
                parts.append(entry)
        parts.sort(key=lambda part: math.inf if part["cost_pct"] is None else -part["cost_pct"])
        together = _together(parts)
        total = whole["cost_pct"] if whole else None
        rankings.append(
            {
                "workload": workload["name"],
                "groups": parts,
                "whole": whole,
                "parts_pct": together,
                "shortfall_pct": None if total is None or together is None else percent(total - together),
            }
        )
    return rankings


def _cost(regression_pct: float | None) -> float | None:
    """The same comparison seen from the other side. A bound of 100% slower has no finite counterpart."""
    return None if regression_pct is None else percent(100 - 100 / max(1 - regression_pct / 100, 1e-6))


def _together(parts: list[Row]) -> float | None:
    """What the groups would cost if they were independent; unknown while one has no result."""
    if any(part["verdict"] == "no_result" for part in parts):
        return None
    return percent(100 * (1 - math.prod(1 - (part["cost_pct"] or 0) / 100 for part in parts)))
