"""Release 0.1.0 kept no note of its servers. This finds one that it left running, by what only its own can have."""

import hashlib
import os
import signal
import time
from typing import List

from ..system import files, folders, processes

PATIENCE_SECONDS = 30


def leftovers(work: str) -> List[int]:
    label = "perflab-" + hashlib.sha256(os.path.join(work, "pg").encode()).hexdigest()[:12]
    arangodb = "--database.directory={}/data/arangodb/database".format(work.replace("@", "@@"))
    launcher = os.path.join(work, "arangodb", "launch.sh")
    signs = {f"--cluster-name={label}", *([arangodb] if os.path.exists(launcher) else [])}
    table = processes.everyone()
    found = []
    for pid in table:
        words = files.read_value(f"/proc/{pid}/cmdline").split("\0")
        if signs.intersection(words) or words[0].startswith(f"postgres: {label}: "):
            found.append(pid)
    return processes.family(processes.identify(found), table)


def stop(work: str, pids: List[int]) -> None:
    """PostgreSQL must shut down cleanly, since it may be running on a pristine data set."""
    known = processes.identify(pids)
    processes.send(pids[:1], signal.SIGINT)
    give_up = time.monotonic() + PATIENCE_SECONDS
    while processes.family(known):
        if time.monotonic() > give_up:
            processes.send(processes.family(known), signal.SIGKILL)
        time.sleep(0.05)
    folders.remove(os.path.join(work, "pg"))
    if pids:
        folders.remove_inside(os.path.join(work, "data", "postgresql", "copy"))
