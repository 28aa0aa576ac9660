"""An instance that a role has started for the user. It outlasts the play, and steps aside for a workload."""

import json
import os
from typing import Any, Dict

from ..system import files
from . import running


def describe(home: str, name: str) -> Dict[str, Any]:
    """What it was last started with, and whether it runs. Empty if it is meant to be stopped."""
    kept = files.read_json(_path(home, name))
    return dict(kept, running=bool(running.members(home, name))) if kept else {}


def remember(home: str, name: str, request: Dict[str, Any]) -> None:
    files.write(_path(home, name), json.dumps(request), 0o600)


def forget(home: str, name: str) -> None:
    files.remove(_path(home, name))


def _path(home: str, name: str) -> str:
    return os.path.join(home, "standing", name + ".json")
