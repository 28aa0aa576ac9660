"""The result as the terminal shows it."""

from __future__ import annotations

from ..analysis.summary import Summary
from . import phrases

MOST_LINES = 300
LONGEST_REMARK = 600


def render(summary: Summary) -> str:
    lines = []
    by_host = phrases.rows_by(summary["comparisons"], "host")
    for name, host in summary["hosts"].items():
        rows = by_host.get(name, [])
        lines += ["", f"{name}: {phrases.host_line(host)}", *host["caveats"]]
        if rows:
            lines += ["", *columns(phrases.table(rows)), ""]
        lines += [f"* {remark[:LONGEST_REMARK]}" for remark in phrases.remarks(host, rows)]
    if summary["movements"]:
        lines += ["", "Against the earlier campaign:", *columns(phrases.movements(summary["movements"]))]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"... and {len(lines) - MOST_LINES} more lines: see summary.md."]
    lines += [phrases.LEGEND, *phrases.host_problems(summary)]
    return "\n".join(map(phrases.one_line, lines))


def columns(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table]
