"""Names this playbook run, so that a host can tell a live campaign from one whose controller was killed."""

from __future__ import annotations

import os
import socket
from pathlib import Path

from ...module_utils.system import files, processes
from ..model.facts import Owner


def this_run(pid: int) -> Owner:
    return {"hostname": socket.gethostname(), "machine": _machine(), "pid": pid, "started": _started(pid)}


def is_alive(owner: Owner) -> bool | None:
    """None if it ran elsewhere, where only its silence can tell."""
    if not owner["machine"] or owner["machine"] != _machine():
        return None
    return _started(owner["pid"]) == owner["started"]


def _machine() -> str:
    """Process ids mean the same within one boot and one namespace."""
    namespace = Path("/proc/self/ns/pid")
    boot = files.read_value("/proc/sys/kernel/random/boot_id")
    return f"{boot} {os.readlink(namespace)}" if boot else ""


def _started(pid: int) -> str | None:
    process = processes.living(pid)
    return process.started if process else None
