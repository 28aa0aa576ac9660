"""Imports in a results folder: imports/NUMBER/{source, options.json}. The latest is the one reported."""

from __future__ import annotations

import json
import shutil
from datetime import datetime, timezone
from pathlib import Path
from typing import cast

from ....module_utils.system.files import write_new
from ...analysis.evidence import rejection
from ...model.errors import Refused
from ...model.trial import Campaign
from . import assemble, logs, spellings, table
from .reading import RULES, Choices, Options, refusal

DEFAULTS = {"margin_pct": 2} | dict.fromkeys(("baseline", "comparisons", "decimal", "value", "unit", "better"))
MOST_REASONS = 3


def add(results: Path, source: Path, choices: Choices) -> list[Campaign]:
    """Keep a copy of the source, if it can be read."""
    if not (source.is_file() or source.is_dir()):
        raise Refused(f"bench_import: there is no file or folder {source}")
    if (results / "hosts").exists():
        raise Refused(f"bench_results: {results} holds a campaign: import into another folder")
    if results.resolve().is_relative_to(source.resolve()):
        raise Refused(f"bench_results: {results} is inside the folder to import")
    created = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    options = cast(Options, {"source": source.name, "created": created, "rules": RULES, **DEFAULTS, **choices})
    campaigns = _read(source, options)
    _check_usable(campaigns, source, options)

    number = max((int(path.name) for path in results.glob("imports/[0-9]*")), default=0) + 1
    folder = results / "imports" / f"{number:05d}"
    for path in logs.files(source) if source.is_dir() else [Path()]:
        (folder / "source" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / path, folder / "source" / path)
    write_new(str(folder / "options.json"), json.dumps(options, indent=1))
    return campaigns


def load(results: Path, choices: Choices) -> list[Campaign]:
    latest = max(results.glob("imports/*/options.json"), default=None)
    if not latest:
        return []
    options = {"rules": 1, **DEFAULTS, **json.loads(latest.read_bytes()), **choices}
    if options["rules"] > RULES:
        raise Refused(f"{latest} is from a later version: upgrade perflab.mitigations to read it")
    return _read(latest.with_name("source"), cast(Options, options))


def _read(source: Path, options: Options) -> list[Campaign]:
    if options["value"] and not source.is_dir():
        raise Refused(f"bench_import_value: a pattern reads a folder of logs, and {options['source']} is a file")
    notes: list[str] = []
    readings = logs.read(source, options, notes) if source.is_dir() else table.read(source, options, notes)
    readings = spellings.unified(readings, assemble.chosen_variants(options), options["rules"], notes)
    return assemble.campaigns(readings, options, notes)


def _check_usable(campaigns: list[Campaign], source: Path, options: Options) -> None:
    reasons: dict[str, None] = {}
    for trial in (trial for campaign in campaigns for trial in campaign["trials"]):
        for run in (run for runs in trial["runs"].values() for run in runs):
            if run["value"]:
                return
            reasons[rejection(run)] = None
    hint = ["For the logs of another tool, set bench_import_value."] * (source.is_dir() and not options["value"])
    raise refusal(source.name, "\n".join(["it has no usable run.", *list(reasons)[:MOST_REASONS], *hint]))
