"""From a results folder, or from runs to import, to the summary and every report."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.system.files import write
from ..analysis import movements
from ..analysis.summary import summarize
from ..model.errors import Refused
from ..model.summary import Summary
from ..model.trial import Campaign
from ..planning import gate_expression
from ..records.imports import stored
from ..records.imports.reading import Choices
from ..records.store import load_campaigns
from . import gate, junit, markdown, page, phrases, samples, terminal
from .report_request import Request


@dataclass(frozen=True)
class Outcome:
    summary: Summary
    text: str
    failures: list[str]


def report(request: Request) -> Outcome:
    if request.fail_when:
        gate_expression.check(request.fail_when)
    earlier = summarize(_load(request.compare, "bench_compare", {})) if request.compare else None
    folder = request.folder
    if request.source:
        campaigns = stored.add(folder, request.source, request.import_choices)
    else:
        campaigns = _load(folder, "bench_results", request.import_choices)
    summary = summarize(campaigns)
    if earlier:
        summary["movements"] = movements.between(earlier, summary)
    gated = gate.failures(request.fail_when, summary) if request.fail_when else None

    _write(folder / "summary.json", json.dumps(summary, allow_nan=False, indent=1) + "\n")
    _write(folder / "samples.csv", samples.render(summary, campaigns))
    _write(folder / "summary.md", markdown.render(summary, gated or []))
    _write(folder / "junit.xml", junit.render(summary, gated))
    _write(folder / "report.html", page.render(summary, campaigns, gated or [], folder))

    lines = [terminal.render(summary), *_unused(request, summary), f"Report: {folder / 'report.html'}"]
    problems = phrases.host_problems(summary["hosts"]) if request.judge_hosts or request.fail_when else []
    return Outcome(summary, "\n".join(lines), problems + (gated or []))


def _load(folder: Path, variable: str, import_choices: Choices) -> list[Campaign]:
    campaigns = load_campaigns(folder) or stored.load(folder, import_choices)
    if not campaigns:
        raise Refused(f"{variable}: {folder} holds no campaign and no import")
    return campaigns


def _write(path: Path, text: str) -> None:
    # A tool's output or a file's name may hold bytes that are not text.
    write(str(path), text.encode(errors="replace").decode())


def _unused(request: Request, summary: Summary) -> list[str]:
    """Only an import can be judged anew: a campaign's plan chose its trials."""
    planned = [
        {**host, **host["rules"]} for host in summary["hosts"].values() if host["rules"] and not host["imported"]
    ]
    return [
        f"bench_{name} was not used: the plan fixed it. To choose another, import this folder's samples.csv."
        for name, value in request.import_choices.items()
        if any(host.get(name, value) != value for host in planned)
    ]
