"""Our servers that are running: noting, finding and stopping them, whatever their kind."""

import contextlib
import glob
import json
import os
import signal
import time
from typing import Any, Dict, List

from ..system import files, processes, switches
from ..system.commands import HostError

SHUTDOWN_SECONDS = 120
SHOWN_LOG_BYTES = 3000
POLL_SECONDS = 0.02

Service = Dict[str, Any]  # see plugin_utils/model/steps.py


def note(home: str, service: Service, keeper: processes.Identity) -> None:
    """Note a server's processes as they are now, so that they are known even if their keeper is killed."""
    entry = {
        "boot_id": switches.boot_id(),
        "keeper": keeper,
        "known": {**processes.identify(processes.family(keeper)), **keeper},
        "signal": service["signal"],
        "log": service["log"],
    }
    try:
        files.write(_path(home, service["name"]), json.dumps(entry))
    except OSError:
        # Nothing could stop it later.
        processes.send(processes.family(keeper), signal.SIGKILL)
        raise


def identity(home: str, name: str) -> processes.Identity:
    return dict(_entry(home, name).get("known", {}))


def members(home: str, name: str) -> List[int]:
    """The server's living processes, without their keeper."""
    entry = _entry(home, name)
    return [pid for pid in processes.family(entry["known"]) if str(pid) not in entry["keeper"]] if entry else []


def names(home: str) -> List[str]:
    paths = glob.glob(_path(glob.escape(home), "*"))
    return sorted(os.path.splitext(os.path.basename(path))[0] for path in paths)


def require(home: str, name: str) -> List[int]:
    found = members(home, name)
    if not found:
        raise HostError(f"the server has ended, or left no process of its own: {end_of_log(home, name)}")
    return found


def await_end(home: str, name: str, seconds: float) -> bool:
    give_up = time.monotonic() + seconds
    entry = _entry(home, name)
    # Looking at a few known processes is far cheaper than at all, and the keeper is the last to go.
    while entry and (processes.identify(map(int, entry["known"])).items() & entry["known"].items()):
        if time.monotonic() > give_up:
            return False
        time.sleep(POLL_SECONDS)
    return True


def stop(home: str, name: str, signal_name: str = "") -> str:
    """End the server, or what is left of one, and return the end of its log."""
    entry = _entry(home, name)
    if entry:
        found = members(home, name)
        processes.send(_leaders(found), getattr(signal, signal_name or entry["signal"]))
        seconds: float = SHUTDOWN_SECONDS
        while not await_end(home, name, seconds):
            processes.send(members(home, name), signal.SIGKILL)
            seconds = 1
        for keeper in entry["keeper"]:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(int(keeper), os.WNOHANG)
    log = end_of_log(home, name)
    files.remove(_path(home, name))
    return log


def end_of_log(home: str, name: str) -> str:
    # The server's user could make its log a link to any file.
    with contextlib.suppress(OSError, KeyError):
        descriptor = os.open(_entry(home, name)["log"], os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        with open(descriptor, "rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - SHOWN_LOG_BYTES))
            return log.read().decode(errors="replace")
    return ""


def shared_bytes(home: str, name: str) -> str:
    """The size of the server's shared memory, as its first process has mapped it."""
    lines = files.read_value(f"/proc/{require(home, name)[0]}/maps").splitlines()
    spans = [line.split()[0].split("-") for line in lines if line.split()[1] == "rw-s"]
    return str(sum(int(end, 16) - int(start, 16) for start, end in spans))


def _leaders(found: List[int]) -> List[int]:
    """A server stops its own workers, but a shell passes no signal on to its children."""
    shells = set(filter(_is_shell, found))
    parents = {pid: processes.find(pid) for pid in found}
    return [pid for pid, process in parents.items() if process and process.parent not in set(found) - shells]


def _is_shell(pid: int) -> bool:
    with contextlib.suppress(OSError):
        return os.path.basename(os.readlink(f"/proc/{pid}/exe")) in ("sh", "dash", "bash")
    return False


def _entry(home: str, name: str) -> Dict[str, Any]:
    entry = files.read_json(_path(home, name))
    return entry if entry and entry["boot_id"] == switches.boot_id() else {}


def _path(home: str, name: str) -> str:
    return os.path.join(home, "servers", name + ".json")
