"""The words and number formats that all reports share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ..analysis.comparisons import Row
from ..analysis.summary import Summary

MISSING = "-"
LEGEND = (
    "Positive means slower. A workload's intervals hold together at 95%; separate workloads are separate questions."
)
MOVED = {"slower": "costs more", "faster": "costs less", "equivalent": "costs the same"}
WARNING_KINDS = {"failed_attempt": "failed attempt", "rejected_run": "rejected run", "disturbance": "disturbed trial"}
# Control characters, and the lone surrogates that stand for undecodable bytes.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff\ufffe\uffff]+")


def one_line(text: object) -> str:
    return UNPRINTABLE.sub(" ", str(text))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def percent(number: float | None) -> str:
    if number is None:
        return MISSING
    return f"{round(number, 1) + 0.0:+.1f}%" if abs(number) < 1e5 else f"{number:+.0e}%"


def interval(row: Row) -> str:
    return MISSING if row["ci_low"] is None else f"{percent(row['ci_low'])} to {percent(row['ci_high'])}"


def amount(number: float | None) -> str:
    if number is None:
        return MISSING
    return f"{number:,.0f}" if abs(number) >= 999.95 else f"{number:.4g}"


def duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} h" if seconds >= 7200 else f"{seconds / 60:.1f} min"


def run_counts(row: Row, kind: str) -> str:
    return f"{row['runs'][kind]} vs {row['baseline_runs'][kind]}"


def trial_counts(row: Row) -> str:
    ours, theirs = row["trials"], row["baseline_trials"]
    return str(ours) if ours == theirs else f"{ours} vs {theirs}"


def remark(row: Row) -> str:
    """What a reader must know about one comparison besides its numbers."""
    remarks = [row["reason"], *row["notes"]]
    if row["rounds_needed"]:
        remarks.append(f"about {count(row['rounds_needed'], 'more round')} may give a verdict")
    elif row["verdict"] == "inconclusive" and row["ci_low"] is not None:
        remarks.append("too noisy for more rounds to settle")
    return "; ".join(filter(None, remarks))


def table(rows: list[Row]) -> list[list[str]]:
    """A heading and the cells of each comparison."""
    heading = ["workload", "variant", "baseline", "values", "regression", "95% interval", "verdict"]
    return [[*heading, "trials", "runs", "rejected"]] + [
        [
            row["workload"],
            row["variant"],
            row["baseline"],
            values(row),
            percent(row["regression_pct"]),
            interval(row),
            row["verdict"],
            trial_counts(row),
            run_counts(row, "used"),
            run_counts(row, "rejected"),
        ]
        for row in rows
    ]


def spreads(rows: list[Row]) -> list[list[str]]:
    """The plain figures of each variant's runs. A baseline appears once for each set of runs that it was judged on."""
    lines = dict.fromkeys(
        (
            row["workload"],
            row[side],
            *(str(runs[key]) for key in ("used", "rejected")),
            *(amount(runs[key]) for key in ("mean", "median", "stddev")),
            row["unit"],
        )
        for row in rows
        for side, runs in (("baseline", row["baseline_runs"]), ("variant", row["runs"]))
    )
    heading = ["workload", "variant", "runs used", "rejected", "mean", "median", "standard deviation", "unit"]
    return [heading, *map(list, lines)]


def changes(variant: Row) -> list[str]:
    return [f"{key}: {old or 'none'} \u2192 {new or 'none'}" for key, (old, new) in variant["changes"].items()]


def values(row: Row) -> str:
    if row["value"] is None:
        return MISSING
    return f"{amount(row['value'])} vs {amount(row['baseline_value'])} {row['unit']}"


def remarks(host: Row, rows: list[Row]) -> list[str]:
    """What goes under a host's table."""
    return [*comparison_remarks(rows), *warnings(host), *map(attribution, host["attribution"]), *host["notes"]]


def comparison_remarks(rows: list[Row]) -> list[str]:
    """A remark that several comparisons share is made once."""
    lines = []
    for text, sharing in grouped((remark(row), row) for row in rows).items():
        subjects = listed(dict.fromkeys(f"{row['variant']} on {row['workload']}" for row in sharing))
        if text:
            lines.append(f"{'All' if len(sharing) == len(rows) > 1 else subjects}: {text}")
    return lines


def warnings(host: Row) -> list[str]:
    """A line for each cause, with how often it struck each variant."""
    lines = []
    for (kind, text), entries in grouped(((each["kind"], each["text"]), each) for each in host["warnings"]).items():
        struck = [
            f"{each['count']} of {' on '.join(filter(None, (each['variant'], each['workload'])))}" for each in entries
        ]
        total = count(sum(each["count"] for each in entries), WARNING_KINDS[kind])
        lines.append(f"{total} ({listed(struck, most=12)}): {text}")
    return lines


def ranking(entry: Row) -> list[list[str]]:
    groups = filter(None, [*entry["groups"], entry["whole"]])
    return [["group", "variant", "cost", "95% interval", "reopens"]] + [
        [group["title"], group["variant"], cost(group), interval(group), ", ".join(group["reopens"])]
        for group in groups
    ]


def attribution(ranking: Row) -> str:
    costs = ", ".join(f"{group['title']} {cost(group)}" for group in ranking["groups"])
    return f"Cost on {ranking['workload']}, costliest first: {costs}. {shortfall(ranking)}".strip()


def cost(group: Row) -> str:
    if group["cost_pct"] is None:
        return f"({group['verdict']})"
    doubt = "" if group["verdict"] in ("slower", "faster") else f" ({group['verdict']})"
    return f"{group['cost_pct']:.1f}%{doubt}"


def movements(entries: list[Row]) -> list[list[str]]:
    heading = ["host", "workload", "variant", "baseline", "earlier", "now", "moved", "95% interval", "verdict", "note"]
    return [heading] + [
        [
            *(entry[key] for key in ("host", "workload", "variant", "baseline")),
            *(percent(entry[key]) for key in ("earlier_pct", "regression_pct", "moved_pct")),
            interval(entry),
            MOVED.get(entry["verdict"]) or entry["verdict"],
            entry["reason"] or "",
        ]
        for entry in entries
    ]


def shortfall(ranking: Row) -> str:
    if ranking["shortfall_pct"] is None:
        return ""
    gap = ranking["shortfall_pct"]
    return (
        f"The parts come to {ranking['parts_pct']:.1f}%, which {'falls short of' if gap >= 0 else 'exceeds'} the whole "
        f"({ranking['whole']['cost_pct']:.1f}%) by {abs(gap):.1f} points. That gap includes noise."
    )


def host_line(host: Row) -> str:
    if not host["trials"]:
        return "no result"
    hardware = host["hardware"]
    parts = [hardware["cpu_model"], count(hardware["cpus"], "CPU")] if hardware else []
    parts.append(count(host["trials"], "trial"))
    if host["machine_seconds"]:
        parts[-1] += f" in {duration(host['machine_seconds'])}"
    if host["restored"]:
        parts.append("restored")
    return ", ".join(parts)


def host_problems(summary: Summary) -> list[str]:
    problems = []
    for name, host in summary["hosts"].items():
        if host["error"]:
            problems.append(f"{name}: {host['error']}")
        elif not host["complete"]:
            problems.append(f"{name}: the campaign is unfinished, and its numbers are provisional")
        if host["restored"] is False:
            problems.append(f"{name} is not restored: {'; '.join(host['differences']) or 'it could not be checked'}")
    return problems


def listed(names: Iterable[str], most: int = 6) -> str:
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return dict(groups)


def rows_by(rows: Iterable[Row], field: str) -> dict[str, list[Row]]:
    return grouped((row[field], row) for row in rows)
