"""The answer in plain sentences, with which the page and summary.md open."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ..comparisons import Row
from ..summary import Summary
from . import phrases

FINDINGS = ("slower", "faster")
MOST_WORKLOADS = 30


class Sentence(NamedTuple):
    verdict: str
    text: str


def by_workload(summary: Summary) -> dict[str, list[Sentence]]:
    workloads = list(phrases.rows_by(summary["comparisons"], "workload").items())
    answer = {
        name: _for_fleet(summary, rows) if len(summary["hosts"]) > 1 else _for_host(rows)
        for name, rows in workloads[:MOST_WORKLOADS]
    }
    if rest := workloads[MOST_WORKLOADS:]:
        tally = _tally([row for _, rows in rest for row in rows], "comparison")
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
    return opening + phrases.host_problems(summary)


def _for_host(rows: list[Row]) -> list[Sentence]:
    findings = sorted((row for row in rows if row["verdict"] in FINDINGS), key=lambda row: -abs(row["regression_pct"]))
    others = phrases.grouped(((row["verdict"], row["baseline"]), row) for row in rows if row["verdict"] not in FINDINGS)
    return [Sentence(row["verdict"], _finding(row)) for row in findings] + [
        Sentence(verdict, _no_finding(verdict, baseline, alike)) for (verdict, baseline), alike in others.items()
    ]


def _finding(row: Row) -> str:
    low, high = sorted((abs(row["ci_low"]), abs(row["ci_high"])))
    return (
        f"{'Under emulation, ' if row['emulated'] else ''}{row['variant']} is {abs(row['regression_pct']):.1f}% "
        f"{row['verdict']} than {row['baseline']} (between {low:.1f} and {high:.1f}%)."
    )


def _no_finding(verdict: str, baseline: str, rows: list[Row]) -> str:
    names = phrases.listed((row["variant"] for row in rows), most=12)
    if verdict == "equivalent":
        emulated = ", under emulation" if rows[0]["emulated"] else ""
        return f"Within {rows[0]['margin_pct']:g}% of {baseline}{emulated}: {names}."
    if verdict == "inconclusive":
        return f"Too noisy to tell from {baseline}, which is not the same as no cost: {names}."
    if verdict == "unreplicated":
        seen = phrases.listed((f"{row['variant']} {phrases.percent(row['regression_pct'])}" for row in rows), most=12)
        return f"Too few trials to tell an effect from noise. Seen against {baseline}, positive being slower: {seen}."
    if verdict == "no_change":
        return f"{names} changed nothing on this host, so there was no cost to measure."
    return f"No result for {names} against {baseline}."


def _for_fleet(summary: Summary, rows: list[Row]) -> list[Sentence]:
    """Hosts are never pooled: each CPU model gets the range of its hosts."""
    sentences = []
    for (variant, baseline), alike in phrases.grouped(((row["variant"], row["baseline"]), row) for row in rows).items():
        models = phrases.grouped((_model(summary, row["host"]), row) for row in alike)
        ranges = [f"{model}: {_range(each)}{_tally(each, 'host')}." for model, each in models.items()]
        verdicts = {row["verdict"] for row in alike}
        verdict = verdicts.pop() if len(verdicts) == 1 else "mixed"
        sentences.append(Sentence(verdict, "\n".join([f"{variant} against {baseline}", *ranges])))
    return sentences


def _model(summary: Summary, name: str) -> str:
    host = summary["hosts"][name]
    if not host["hardware"]:
        return name
    return f"{host['hardware']['cpu_model']}{' (emulated)' if host['emulated'] else ''}"


def _range(rows: list[Row]) -> str:
    """Of the hosts with a verdict. The others' percentages may be noise."""
    known = sorted(row["regression_pct"] for row in rows if row["verdict"] in (*FINDINGS, "equivalent"))
    ends = dict.fromkeys(map(phrases.percent, known[:1] + known[-1:]))
    return f"{' to '.join(ends)}; " if known else ""


def _tally(rows: list[Row], noun: str) -> str:
    counts = Counter(row["verdict"] for row in rows)
    return ", ".join(
        f"{verdict.replace('_', ' ')} on {phrases.count(number, noun)}" for verdict, number in counts.most_common()
    )
