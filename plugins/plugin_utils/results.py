"""From a results folder to its reports."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from ..module_utils.files import write
from . import gate
from .model import Refused
from .reports import phrases, terminal
from .store import load_campaigns
from .summary import Summary, summarize


@dataclass(frozen=True)
class Outcome:
    summary: Summary
    text: str
    failures: list[str]


def report(folder: Path, fail_when: str, judge_hosts: bool) -> Outcome:
    if fail_when:
        gate.check(fail_when)
    campaigns = load_campaigns(folder)
    if not campaigns:
        raise Refused(f"bench_results: {folder} holds no campaign")
    summary = summarize(campaigns)
    failures = phrases.host_problems(summary) if judge_hosts or fail_when else []
    if fail_when:
        failures += gate.failures(fail_when, summary)
    write(str(folder / "summary.json"), json.dumps(summary, allow_nan=False, indent=1) + "\n")
    return Outcome(summary, f"{terminal.render(summary)}\nResults: {folder}", failures)
