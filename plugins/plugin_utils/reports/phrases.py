"""The words and number formats that all reports share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import groupby
from typing import Literal, TypeVar

from ..model.summary import (
    DECIDED,
    FINDINGS,
    Bounded,
    GroupRow,
    Host,
    Movement,
    Placement,
    Ranking,
    Row,
    VariantRow,
)

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")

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


def interval(row: Bounded) -> str:
    return MISSING if row["ci_low"] is None else f"{percent(row['ci_low'])} to {percent(row['ci_high'])}"


def amount(number: float | None) -> str:
    if number is None:
        return MISSING
    return f"{number:,.0f}" if abs(number) >= 999.95 else f"{number:.4g}"


def duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} h" if seconds >= 7200 else f"{seconds / 60:.1f} min"


def run_counts(row: Row, kind: Literal["used", "rejected"]) -> str:
    return f"{row['runs'][kind]} vs {row['baseline_runs'][kind]}"


def trial_counts(row: Row) -> str:
    ours, theirs = row["trials"], row["baseline_trials"]
    return str(ours) if ours == theirs else f"{ours} vs {theirs}"


def remark(row: Row) -> str:
    """What a reader must know about one comparison besides its numbers."""
    remarks = [row["reason"], *row["notes"]]
    if row["rounds_needed"]:
        remarks.append(f"about {count(row['rounds_needed'], 'more round')} may give a verdict")
    elif row["verdict"] == "inconclusive" and row["ci_low"] is not None and row["limit"] != "client":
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
            name,
            *map(str, (runs["used"], runs["rejected"])),
            *map(amount, (runs["mean"], runs["median"], runs["stddev"])),
            row["unit"],
        )
        for row in rows
        for name, runs in ((row["baseline"], row["baseline_runs"]), (row["variant"], row["runs"]))
    )
    heading = ["workload", "variant", "runs used", "rejected", "mean", "median", "standard deviation", "unit"]
    return [heading, *map(list, lines)]


def server_costs(rows: list[Row]) -> list[list[str]]:
    """The server's CPU time for one operation, and how busy each side was."""
    heading = ["workload", "variant", "baseline", "server CPU per operation", "regression", "95% interval", "verdict"]
    lines = [[*heading, "server busy", "client busy"]]
    for row in rows:
        cpu, placed = row["server_cpu"], row["placement"]
        if not placed or not placed["server_busy_pct"]:
            continue
        cost = [MISSING] * 4
        if cpu:
            times = f"{amount(cpu['us'])} vs {amount(cpu['baseline_us'])} \u00b5s"
            cost = [times, percent(cpu["regression_pct"]), interval(cpu), cpu["verdict"]]
        busy = (f"{new:.0f} vs {old:.0f}%" for old, new in (placed["server_busy_pct"], placed["client_busy_pct"]))
        lines.append([row["workload"], row["variant"], row["baseline"], *cost, *busy])
    return lines


def placement(placed: Placement | None) -> str:
    if not placed:
        return ""
    server, client = cpu_list(placed["server_cpus"]), cpu_list(placed["client_cpus"])
    where = f"server and client shared {server}" if server == client else f"server on {server}, client on {client}"
    parts = [
        where if placed["server_busy_pct"] else "there was no server",
        "the variants took turns" if placed["in_turns"] else "the variants ran one after the other",
    ]
    if placed["client_mitigated"]:
        parts.append("the client was mitigated like the server, and its own cost may be part of the result")
    return "; ".join(parts)


def cpu_list(cpus: list[int]) -> str:
    stretches = ([cpu for __, cpu in part] for __, part in groupby(enumerate(sorted(cpus)), lambda at: at[1] - at[0]))
    text = ",".join(f"{part[0]}-{part[-1]}" if part[1:] else str(part[0]) for part in stretches)
    return f"CPU{'s' if cpus[1:] else ''} {text}" if cpus else "all CPUs"


def changes(variant: VariantRow) -> list[str]:
    return [f"{key}: {old or 'none'} \u2192 {new or 'none'}" for key, (old, new) in variant["changes"].items()]


def values(row: Row) -> str:
    if row["value"] is None:
        return MISSING
    return f"{amount(row['value'])} vs {amount(row['baseline_value'])} {row['unit']}"


def remarks(host: Host, rows: list[Row]) -> list[str]:
    """What goes under a host's table."""
    return [*comparison_remarks(rows), *warnings(host), *map(attribution, host["attribution"]), *host["notes"]]


def comparison_remarks(rows: list[Row]) -> list[str]:
    """A remark that several comparisons share is made once."""
    lines = []
    texts = [(remark(row), row) for row in rows] + [(placement(row["placement"]), row) for row in rows]
    for text, sharing in grouped(texts).items():
        subjects = listed(dict.fromkeys(f"{row['variant']} on {row['workload']}" for row in sharing))
        if text:
            lines.append(f"{'All' if len(sharing) == len(rows) > 1 else subjects}: {text}")
    return lines


def warnings(host: Host) -> list[str]:
    """A line for each cause, with how often it struck each variant."""
    lines = []
    for (kind, text), entries in grouped(((each["kind"], each["text"]), each) for each in host["warnings"]).items():
        struck = [
            f"{each['count']} of {' on '.join(filter(None, (each['variant'], each['workload'])))}" for each in entries
        ]
        total = count(sum(each["count"] for each in entries), WARNING_KINDS[kind])
        lines.append(f"{total} ({listed(struck, most=12)}): {text}")
    return lines


def ranking(entry: Ranking) -> list[list[str]]:
    groups = filter(None, [*entry["groups"], entry["whole"]])
    return [["group", "variant", "cost", "95% interval", "reopens"]] + [
        [group["title"], group["variant"], cost(group), interval(group), ", ".join(group["reopens"])]
        for group in groups
    ]


def attribution(ranking: Ranking) -> str:
    ranked = [f"{group['title']} {cost(group)}" for group in ranking["groups"] if group["verdict"] in DECIDED]
    open_ = [group["title"] for group in ranking["groups"] if group["verdict"] not in (*DECIDED, "no_change")]
    unchanged = [group["title"] for group in ranking["groups"] if group["verdict"] == "no_change"]
    sentences = [
        ranked and f"Cost on {ranking['workload']}, costliest first: {', '.join(ranked)}.",
        open_ and f"Not ranked on {ranking['workload']}, for lack of a verdict: {listed(open_, most=20)}.",
        unchanged and f"Switching off {listed(unchanged, most=20)} changed nothing.",
        shortfall(ranking),
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str)).strip()


def cost(group: GroupRow) -> str:
    if group["cost_pct"] is None:
        return f"({group['verdict']})"
    doubt = "" if group["verdict"] in FINDINGS else f" ({group['verdict']})"
    return f"{group['cost_pct']:.1f}%{doubt}"


def movements(entries: list[Movement]) -> list[list[str]]:
    heading = ["host", "workload", "variant", "baseline", "earlier", "now", "moved", "95% interval", "verdict", "note"]
    return [heading] + [
        [
            *(entry["host"], entry["workload"], entry["variant"], entry["baseline"]),
            *map(percent, (entry["earlier_pct"], entry["regression_pct"], entry["moved_pct"])),
            interval(entry),
            MOVED.get(entry["verdict"]) or entry["verdict"],
            entry["reason"] or "",
        ]
        for entry in entries
    ]


def shortfall(ranking: Ranking) -> str:
    gap, whole = ranking["shortfall_pct"], ranking["whole"]
    if gap is None or not whole:
        return ""
    return (
        f"The parts come to {ranking['parts_pct']:.1f}%, which {'falls short of' if gap >= 0 else 'exceeds'} the whole "
        f"({whole['cost_pct']:.1f}%) by {abs(gap):.1f} points. That gap includes noise."
    )


def host_line(host: Host) -> str:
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


def host_problems(hosts: dict[str, Host]) -> list[str]:
    problems = []
    for name, host in hosts.items():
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


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return dict(groups)


def rows_by(rows: Iterable[Row], field: Literal["host", "workload"]) -> dict[str, list[Row]]:
    return grouped((row[field], row) for row in rows)
