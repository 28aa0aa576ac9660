"""summary.md, for a pull request."""

from __future__ import annotations

import html
import re

from ..model.summary import Summary
from . import answer, phrases

# What could start emphasis, code, a link, a cell, a heading, mathematics or a mention.
MARKUP = re.compile(r"[\\`*\[\]|~#$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=](?!\d)|(?<=^\d)[.)](?= )")


def text(plain: object) -> str:
    return html.escape(MARKUP.sub(r"\\\g<0>", phrases.one_line(plain).strip()), quote=False)


def render(summary: Summary, failures: list[str]) -> str:
    blocks = ["# What the mitigations cost"]
    alerts = dict.fromkeys([*answer.caveats(summary), *answer.problems(summary), *failures])
    blocks += [f"> **{text(alert)}**" for alert in alerts]
    for workload, sentences in answer.by_workload(summary).items():
        blocks += [f"**{text(workload)}**", _bullets([sentence.text for sentence in sentences])]
    blocks.append(phrases.LEGEND)
    if summary["movements"]:
        blocks += ["## Against the earlier campaign", _table(phrases.movements(summary["movements"]))]
    by_host = phrases.rows_by(summary["comparisons"], "host")
    for name, host in summary["hosts"].items():
        rows = by_host.get(name, [])
        blocks += [f"## {text(name)}", text(phrases.host_line(host))]
        changes = [
            f"{variant}: {'; '.join(phrases.changes(entry))}"
            for variant, entry in host["variants"].items()
            if entry["changes"]
        ]
        blocks += [
            _table(phrases.table(rows)),
            _table(phrases.server_costs(rows)),
            _bullets(phrases.remarks(host, rows)),
        ]
        if rows:
            more = [_bullets(changes), _table(phrases.spreads(rows))]
            blocks += ["<details><summary>What changed, and the runs</summary>", *more, "</details>"]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {text(line)}" for line in lines)


def _table(table: list[list[str]]) -> str:
    heading, *rows = (f"| {' | '.join(map(text, cells))} |" for cells in table)
    return "\n".join([heading, "|---" * len(table[0]) + "|", *rows]) if rows else ""
