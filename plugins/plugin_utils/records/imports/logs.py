"""Reads a folder of raw logs. A tool takes part by having a module output in its package."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from ...model.errors import InvalidRun
from .reading import DEFAULT_HOST, MOST_BYTES, MOST_FILES, UNITS, Reading, refusal

LAYOUT = "VARIANT/WORKLOAD.log, VARIANT/WORKLOAD/RUN.log or VARIANT/WORKLOAD/TRIAL/RUN.log"


class Parser(Protocol):
    SIGNATURE: re.Pattern[str]  # finds the tool's output in a log
    UNIT: str

    def split_runs(self, text: str) -> list[str]: ...

    def logged_run(self, text: str) -> tuple[float, dict[str, object]]:
        """One run's value, and the conditions that must be alike within a workload. Raises InvalidRun."""


def files(folder: Path) -> list[Path]:
    """Every file that is not hidden, relative to the folder."""
    found: list[Path] = []
    size = 0
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if len((inner := Path(parent).relative_to(folder)).parts) > 3:
            raise refusal(str(inner), f"it lies deeper than {LAYOUT}")
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            relative = path.relative_to(folder)
            if not path.is_file():
                raise refusal(str(relative), "it is not a plain file")
            found.append(relative)
            size += path.stat().st_size
            if len(found) > MOST_FILES or size > MOST_BYTES:
                raise refusal(folder.name, f"the limit is {MOST_FILES:,} files and {MOST_BYTES // 2**20} MB")
    return sorted(found, key=_natural_order)


def read(folder: Path, notes: list[str]) -> Iterator[Reading]:
    parsers = _parsers()
    paths = files(folder)
    loose = [path.name for path in paths if len(path.parts) == 1]
    if len(loose) == len(paths):
        raise refusal(folder.name, f"it has no logs laid out as {LAYOUT}")
    if loose:
        notes.append(f"Files outside a variant's folder, which were not used: {', '.join(loose[:20])} ({len(loose)}).")
    for path in paths:
        if len(path.parts) > 1:
            yield from _readings(path, (folder / path).read_text(encoding="utf-8-sig", errors="replace"), parsers)


def _readings(path: Path, text: str, parsers: dict[str, Parser]) -> Iterator[Reading]:
    workload = path.stem if len(path.parts) == 2 else path.parts[1]
    trial = path.parts[2] if len(path.parts) == 4 else ""
    blank = Reading(str(path), DEFAULT_HOST, path.parts[0], workload, trial, None, None)
    parser = next((parser for parser in parsers.values() if parser.SIGNATURE.search(text)), None)
    if not parser:
        yield blank._replace(rejected=f"{path} holds no output of {' or '.join(parsers)}")
        return
    for run in parser.split_runs(text):
        try:
            value, conditions = parser.logged_run(run)
        except InvalidRun as error:
            yield blank._replace(unit=UNITS[parser.UNIT], rejected=f"{path}: {error}")
        else:
            known = tuple((name, given) for name, given in conditions.items() if given is not None)
            yield blank._replace(unit=UNITS[parser.UNIT], value=value, conditions=known)


def _parsers() -> dict[str, Parser]:
    return {
        path.parent.name: cast(Parser, import_module(f"...tools.{path.parent.name}.output", __package__))
        for path in sorted(Path(__file__).parents[2].glob("tools/*/output.py"))
    }


def _natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
