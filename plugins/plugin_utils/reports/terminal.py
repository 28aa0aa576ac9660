"""The result as the terminal shows it."""

from __future__ import annotations

from ..model.summary import Summary
from . import answer, phrases

MOST_LINES = 300
MOST_SENTENCES = 60
LONGEST_REMARK = 600


def render(summary: Summary) -> str:
    lines = []
    by_host = phrases.rows_by(summary["comparisons"], "host")
    for name, host in summary["hosts"].items():
        rows = by_host.get(name, [])
        lines += ["", f"{name}: {phrases.host_line(host)}", *host["caveats"]]
        if rows:
            lines += ["", *columns(phrases.table(rows)), ""]
        if (costs := phrases.server_costs(rows))[1:]:
            lines += [*columns(costs), ""]
        lines += [f"* {remark[:LONGEST_REMARK]}" for remark in phrases.remarks(host, rows)]
    if summary["movements"]:
        lines += ["", "Against the earlier campaign:", *columns(phrases.movements(summary["movements"]))]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"... and {len(lines) - MOST_LINES} more lines: see summary.md."]
    # An attribution's ranking is already among the remarks.
    sentences = [
        f"{workload}: {sentence.text[:LONGEST_REMARK]}"
        for workload, sentences in answer.by_workload(summary, with_rankings=False).items()
        for sentence in sentences
    ]
    if len(sentences) > MOST_SENTENCES:
        sentences[MOST_SENTENCES:] = [f"... and {len(sentences) - MOST_SENTENCES} more answers: see summary.md."]
    lines += ["", *sentences, phrases.LEGEND, *phrases.host_problems(summary["hosts"])]
    return "\n".join(map(phrases.one_line, lines))


def columns(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table]
