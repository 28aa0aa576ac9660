"""The variables and keys that users may set, as argument specs.

A package under tools/ or servers/ brings its own in keys.yml: `workload` for the keys of a tool's workloads, and
`campaign` for a variable bench_NAME. A key with `expands: false` takes a list as one value.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .specs import Options

_PACKAGES = Path(__file__).resolve().parents[1]
ROLES = _PACKAGES.parents[1] / "roles"
Entry = dict[str, Any]  # its descriptions and its `options`


def campaign() -> Entry:
    return dict(_read(ROLES / "campaign/meta/argument_specs.yml")["argument_specs"]["main"])


def sections() -> dict[str, Entry]:
    """By the NAME in bench_NAME."""
    tuning = _read(ROLES / "tuning/meta/argument_specs.yml")["argument_specs"]["campaign"]
    return {**_entries("campaign"), "tuning": tuning}


def tools() -> dict[str, Entry]:
    return _entries("workload")


def variables() -> Options:
    nested = {f"bench_{name}": {"type": "dict", "options": entry["options"]} for name, entry in sections().items()}
    return {**campaign()["options"], **nested}


@cache
def _entries(kind: str) -> dict[str, Entry]:
    paths = sorted([*_PACKAGES.glob("servers/*/keys.yml"), *_PACKAGES.glob("tools/*/keys.yml")])
    return {path.parent.name: _read(path)[kind] for path in paths if kind in _read(path)}


@cache
def _read(path: Path) -> Any:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)
