"""The host's own copy of each campaign: its plan and every raw trial record."""

import errno
import glob
import json
import os
from typing import Any, Callable, Dict, List

from ..system import files, reserve


def open_campaign(home: str, plan: Dict[str, Any]) -> None:
    path = os.path.join(home, "campaigns", plan["id"], "plan.json")
    if not os.path.exists(path):
        write(home, path, plan)
    files.write(os.path.join(home, "open-campaign"), plan["id"])
    reserve.keep(home)


def close_campaign(home: str) -> None:
    """Its results have been reported, so the next command starts a new campaign."""
    files.remove(os.path.join(home, "open-campaign"))


def open_plan(home: str) -> Any:
    name = files.read_value(os.path.join(home, "open-campaign"))
    return files.read_json(os.path.join(home, "campaigns", name, "plan.json")) if name else None


def numbers(home: str, campaign: str) -> List[int]:
    paths = glob.glob(os.path.join(glob.escape(home), "campaigns", campaign, "raw", "*.json"))
    return sorted(int(os.path.basename(path).partition(".")[0]) for path in paths)


def records(home: str, campaign: str, wanted: List[int]) -> List[Any]:
    return [files.read_json(record_path(home, campaign, number)) for number in wanted]


def keep(home: str, campaign: str, records: List[Dict[str, Any]]) -> None:
    for record in records:
        path = record_path(home, campaign, record["number"])
        if not os.path.exists(path):
            write(home, path, record)


def record_path(home: str, campaign: str, number: int) -> str:
    return os.path.join(home, "campaigns", campaign, "raw", f"{number:05d}.json")


def write(home: str, path: str, content: object, put: Callable[[str, str], None] = files.write_new) -> None:
    """A benchmark that fills the disk must not cost the record of it."""
    try:
        put(path, json.dumps(content))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        reserve.release(home)
        put(path, json.dumps(content))
