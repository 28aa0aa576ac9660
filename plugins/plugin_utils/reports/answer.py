"""The answer in plain sentences, with which the page and summary.md open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple

from ..model.summary import DECIDED, FINDINGS, Row, Summary, Verdict
from . import phrases

MOST_WORKLOADS = 30
FEW_HOSTS = 3
LIMITS = {"client": "the client was the limit", "idle": "the server was mostly idle"}


class Sentence(NamedTuple):
    verdict: Verdict | Literal["mixed"]
    text: str


def by_workload(summary: Summary, with_rankings: bool = True) -> dict[str, list[Sentence]]:
    workloads = list(phrases.rows_by(summary["comparisons"], "workload").items())
    answer = {
        name: _for_fleet(summary, rows) if len(summary["hosts"]) > 1 else _for_host(rows)
        for name, rows in workloads[:MOST_WORKLOADS]
    }
    for host in summary["hosts"].values() if with_rankings and len(summary["hosts"]) == 1 else []:
        for ranking in host["attribution"][:MOST_WORKLOADS]:
            answer[ranking["workload"]].insert(0, Sentence("mixed", phrases.attribution(ranking)))
    if rest := workloads[MOST_WORKLOADS:]:
        tally = _tally([row for __, rows in rest for row in rows], "comparison")
        answer[phrases.count(len(rest), "more workload")] = [Sentence("inconclusive", f"See the tables: {tally}.")]
    return answer


def caveats(summary: Summary) -> list[str]:
    hosts = summary["hosts"]
    owners = phrases.grouped((caveat, name) for name, host in hosts.items() for caveat in host["caveats"])
    return [text if len(names) == len(hosts) else f"{phrases.listed(names)}: {text}" for text, names in owners.items()]


def problems(summary: Summary) -> list[str]:
    with_result = {row["host"] for row in summary["comparisons"] if row["verdict"] != "no_result"}
    without = [name for name in summary["hosts"] if name not in with_result]
    opening = [f"No result from {phrases.listed(without, most=30)}."] if without else []
    return opening + phrases.host_problems(summary["hosts"])


def _for_host(rows: list[Row]) -> list[Sentence]:
    findings = sorted((row for row in rows if row["verdict"] in FINDINGS), key=lambda row: -_size(row))
    others = phrases.grouped(
        ((row["verdict"], row["baseline"], row["limit"]), row) for row in rows if row["verdict"] not in FINDINGS
    )
    return [Sentence(row["verdict"], _finding(row)) for row in findings] + [
        Sentence(verdict, _no_finding(verdict, baseline, alike)) for (verdict, baseline, __), alike in others.items()
    ]


def _size(row: Row) -> float:
    return abs(row["regression_pct"] or 0)


def _finding(row: Row) -> str:
    low, high = sorted(abs(bound or 0) for bound in (row["ci_low"], row["ci_high"]))
    return (
        f"{_setting(row)}{row['variant']} is {_size(row):.1f}% "
        f"{row['verdict']} than {row['baseline']} (between {low:.1f} and {high:.1f}%){_limits([row])}."
    )


def _limits(rows: list[Row]) -> str:
    """The end of a sentence whose runs did not load the server."""
    hosts = len(phrases.rows_by(rows, "host"))
    clauses = []
    for limit, text in LIMITS.items():
        if struck := len(phrases.rows_by((row for row in rows if row["limit"] == limit), "host")):
            clauses.append(text + (f" on {phrases.count(struck, 'host')}" if struck < hosts else ""))
    return f", but {' and '.join(clauses)}, so a fully loaded server may differ more" if clauses else ""


def _no_finding(verdict: Verdict, baseline: str, rows: list[Row]) -> str:
    names = phrases.listed((row["variant"] for row in rows), most=12)
    subject = f"{names} {'is' if len(rows) == 1 else 'are'}"
    if verdict == "equivalent":
        return f"{_setting(rows[0])}{subject} within {rows[0]['margin_pct']:g}% of {baseline}{_limits(rows)}."
    if verdict == "inconclusive" and rows[0]["limit"] == "client":
        return f"{names} cannot be told from {baseline}: the client was the limit, so the server was not measured."
    if verdict == "inconclusive":
        idle = f", and {LIMITS['idle']}" if rows[0]["limit"] == "idle" else ""
        return f"{subject} too noisy to tell from {baseline}{idle}. That does not show that they are alike."
    if verdict == "unreplicated":
        seen = phrases.listed((f"{row['variant']} {phrases.percent(row['regression_pct'])}" for row in rows), most=12)
        seen += _limits(rows)
        return f"Too few trials to tell an effect from noise. Seen against {baseline}, positive being slower: {seen}."
    if verdict == "no_change":
        return f"{names} changed nothing on this host, so there was no cost to measure."
    return f"No result for {names} against {baseline}" + (f": {rows[0]['reason']}." if len(rows) == 1 else ".")


def _setting(row: Row) -> str:
    return "Under emulation, " if row["emulated"] else ""


def _for_fleet(summary: Summary, rows: list[Row]) -> list[Sentence]:
    """Hosts are never pooled: each CPU model gets the range of its hosts."""
    sentences = []
    for cpu, alike in phrases.grouped((model(summary, row["host"]), row) for row in rows).items():
        if len(phrases.rows_by(alike, "host")) == 1:
            sentences += [Sentence(verdict, f"On {cpu}: {text}") for verdict, text in _for_host(alike)]
        else:
            pairs = phrases.grouped(((row["variant"], row["baseline"]), row) for row in alike)
            sentences += [_for_model(cpu, each) for each in pairs.values()]
    return sentences


def model(summary: Summary, name: str) -> str:
    """A host's CPU model. Imports have none: a few go by their names, and many together."""
    host = summary["hosts"][name]
    if host["hardware"]:
        return f"{host['hardware']['cpu_model']}{' (emulated)' if host['emulated'] else ''}"
    return "the imported hosts" if host["imported"] and len(summary["hosts"]) > FEW_HOSTS else name


def _for_model(cpu: str, rows: list[Row]) -> Sentence:
    # The hosts with no result are named above these sentences.
    rows = [row for row in rows if row["verdict"] != "no_result"] or rows
    variant, baseline, verdict = rows[0]["variant"], rows[0]["baseline"], rows[0]["verdict"]
    agreed = all(row["verdict"] == verdict for row in rows)
    if agreed and verdict in FINDINGS:
        sizes = _range([_size(row) for row in rows], "{:.1f}%".format)
        claim = f"is {sizes} {verdict} than {baseline} ({phrases.count(len(rows), 'host')})"
    else:
        # Without a verdict, a percentage may be noise.
        known = [row["regression_pct"] or 0 for row in rows if row["verdict"] in DECIDED]
        sizes = f" ({_range(known, phrases.percent)})" if known else ""
        claim = f"against {baseline}: {_tally(rows, 'host')}{sizes}"
    return Sentence(verdict if agreed else "mixed", f"On {cpu}, {variant} {claim}{_limits(rows)}.")


def _range(numbers: list[float], show: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys((show(min(numbers)), show(max(numbers)))))


def _tally(rows: list[Row], noun: str) -> str:
    counts = Counter(row["verdict"].replace("_", " ") for row in rows)
    return ", ".join(f"{verdict} on {phrases.count(number, noun)}" for verdict, number in counts.most_common())
