"""Imports in a results folder: imports/NUMBER/{source, options.json}. The latest is the one reported."""

from __future__ import annotations

import json
import shutil
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, cast

from ....module_utils.system.files import write_new
from ...model.errors import Refused
from ...model.trial import Campaign
from . import assemble, logs, spellings, table
from .assemble import Options

DEFAULTS = {"baseline": None, "comparisons": None, "margin_pct": 2, "decimal": None, "unify_spellings": True}


def add(results: Path, source: Path, choices: dict[str, Any]) -> list[Campaign]:
    """Keep a copy of the source, if it can be read."""
    if not (source.is_file() or source.is_dir()):
        raise Refused(f"bench_import: there is no file or folder {source}")
    if (results / "hosts").exists():
        raise Refused(f"bench_results: {results} holds a campaign: import into another folder")
    if results.resolve().is_relative_to(source.resolve()):
        raise Refused(f"bench_results: {results} is inside the folder to import")
    created = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    options = cast(Options, {"source": source.name, "created": created, **DEFAULTS, **choices})
    campaigns = _read(source, options)

    number = max((int(path.name) for path in results.glob("imports/[0-9]*")), default=0) + 1
    folder = results / "imports" / f"{number:05d}"
    for path in logs.files(source) if source.is_dir() else [Path()]:
        (folder / "source" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / path, folder / "source" / path)
    write_new(str(folder / "options.json"), json.dumps(options, indent=1))
    return campaigns


def load(results: Path, choices: dict[str, Any]) -> list[Campaign]:
    latest = max(results.glob("imports/*/options.json"), default=None)
    if not latest:
        return []
    # An import that was stored without this key took its names letter for letter, and must keep its results.
    options = {"unify_spellings": False} | json.loads(latest.read_bytes()) | choices
    return _read(latest.with_name("source"), cast(Options, options))


def _read(source: Path, options: Options) -> list[Campaign]:
    notes: list[str] = []
    readings = logs.read(source, notes) if source.is_dir() else table.read(source, options["decimal"], notes)
    if options["unify_spellings"]:
        readings = spellings.unified(readings, assemble.chosen_variants(options), notes)
    return assemble.campaigns(readings, options, notes)
