"""Where our files go on the host."""

import os
from typing import Dict, List, Optional

from . import folders
from .commands import HostError

DEDICATED_HOME = "/var/lib/perflab"


def places(dedicated: bool, work: Optional[str]) -> Dict[str, str]:
    """A dedicated host has one home whatever the work folder, so that every campaign and restore finds the record."""
    work = os.path.normpath(work or (DEDICATED_HOME + "/work" if dedicated else f"/var/tmp/perflab-{os.geteuid()}"))
    home = DEDICATED_HOME if dedicated else os.path.join(work, "home")
    return {"home": home, "work": work, "data": os.path.join(work, "data")}


def strangers(data: str) -> List[str]:
    """What data holds besides our own folders. In a work folder such as /var/lib/pgsql, it is somebody's database."""
    if not os.path.lexists(data):
        return []
    if not os.path.isdir(data) or not os.access(data, os.R_OK | os.X_OK):
        return [data]
    paths = (os.path.join(data, name) for name in sorted(os.listdir(data)) if name != "lost+found")
    return [path for path in paths if folders.problem(path)]


def is_foreign(data: str) -> bool:
    return bool(strangers(data))


def make(where: Dict[str, str], dedicated: bool) -> None:
    if not dedicated:
        for folder in (each for each in where.values() if os.path.lexists(each)):
            # We run code from here, and anyone could have made a folder under /var/tmp.
            if os.lstat(folder).st_uid != os.geteuid():
                raise HostError(f"bench_data_dir: {folder} belongs to another user")
        folders.claim(where["home"])
    for folder in where.values():
        os.makedirs(folder, exist_ok=True)


def remove_data(data: str) -> Dict[str, bool]:
    if os.path.ismount(data):
        raise HostError(f"{data} is still mounted, and was not removed")
    ours = list(filter(folders.is_ours, (os.path.join(data, name) for name in os.listdir(data))))
    for folder in ours:
        folders.remove(folder)
    left = strangers(data)
    if left:
        raise HostError(f"bench_remove_data: these are not ours, and were left: {', '.join(left[:10])}")
    return {"changed": bool(ours)}
