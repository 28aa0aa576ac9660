"""Where our files go on the host."""

import os
import shutil
from typing import Dict, Optional

from . import files
from .commands import HostError

DEDICATED_HOME = "/var/lib/perflab"


def places(dedicated: bool, work: Optional[str]) -> Dict[str, str]:
    """A dedicated host has one home whatever the work folder, so that every campaign and restore finds the record."""
    work = os.path.normpath(work or (DEDICATED_HOME + "/work" if dedicated else f"/var/tmp/perflab-{os.geteuid()}"))
    home = DEDICATED_HOME if dedicated else os.path.join(work, "home")
    return {"home": home, "work": work, "data": os.path.join(work, "data")}


def is_foreign(data: str) -> bool:
    """In a work folder such as /var/lib/pgsql, data is somebody's database."""
    return os.path.isdir(data) and bool(os.listdir(data)) and not os.path.exists(_stamp(data))


def adopt(data: str) -> None:
    if not is_foreign(data) and not os.path.exists(_stamp(data)):
        files.write(_stamp(data), "perflab.mitigations may remove everything in the folder of this name.\n")


def remove_data(data: str) -> Dict[str, bool]:
    if is_foreign(data) or os.path.ismount(data):
        raise HostError(f"{data} is still mounted, or holds files that are not ours, and was not removed")
    changed = bool(os.listdir(data))
    shutil.rmtree(data)
    os.mkdir(data)
    return {"changed": changed}


def _stamp(data: str) -> str:
    return data + ".perflab"
