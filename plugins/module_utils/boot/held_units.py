"""The host's own services that variants boot masked. Those that ran before must run again.

We never start one: a unit that is not enabled may be a cluster manager's to start.
"""

import json
import os
from typing import List

from ..system import files
from ..system.commands import run

_RUNNING = ("active", "reloading")


def record(home: str, units: List[str]) -> None:
    known = recorded(home)
    running = [unit for unit in units if unit not in known and _state(unit) in _RUNNING]
    if running:
        files.write(_path(home), json.dumps(known + running))


def recorded(home: str) -> List[str]:
    return files.read_json(_path(home)) or []


def verify(home: str) -> List[str]:
    """Those that are still down. The record is kept until there are none."""
    states = {unit: _state(unit) for unit in recorded(home)}
    down = [
        f"{unit} ran before, and is {state}: start it, or delete {_path(home)} if it is meant to be down"
        for unit, state in states.items()
        if state not in _RUNNING
    ]
    if not down:
        files.remove(_path(home))
    return down


def _state(unit: str) -> str:
    return run(["systemctl", "is-active", "--", unit], check=False).strip()


def _path(home: str) -> str:
    return os.path.join(home, "held-units.json")
