"""Empties, watches and stops a private ArangoDB instance."""

import base64
import contextlib
import http.client
import os
import signal
import time
from typing import Any, Dict, Optional

from ...system import files, processes
from ...system.commands import HostError

Instance = Dict[str, Any]

POLL_SECONDS = 0.1
SHUTDOWN_SECONDS = 120
QUIET_SECONDS = 0.5
QUIET_CPUS = 0.2


def reset(instance: Instance) -> None:
    stop(instance)
    folder = instance["folder"]
    files.remove_folder(folder)
    for path in [folder] + [os.path.join(folder, name) for name in ("database", "apps", "temp")]:
        files.make_private_folder(path, instance["user"])
    os.sync()


def await_ready(instance: Instance) -> None:
    password = files.read_value(instance["password_file"])
    while not files.read_value(instance["pid_file"]):
        time.sleep(POLL_SECONDS)
    while (
        _status(instance, "/_admin/server/availability", password) in (None, 503)
        or _status(instance, "/_api/version", password) != 200
    ):
        _require_alive(instance)
        time.sleep(POLL_SECONDS)
    if _status(instance, "/_api/version", "") != 401:
        raise HostError(f"the server on port {instance['port']} lets root in without a password")


def drain(instance: Instance) -> None:
    """Wait for queued requests. 3.3 does not show its queue, so queue up behind them, then wait for an idle server."""
    while _status(instance, "/_api/collection", files.read_value(instance["password_file"])) != 200:
        _require_alive(instance)
        time.sleep(POLL_SECONDS)
    while True:
        before = _require_alive(instance).own_seconds
        time.sleep(QUIET_SECONDS)
        if _require_alive(instance).own_seconds - before < QUIET_CPUS * QUIET_SECONDS:
            return


def running(instance: Instance) -> bool:
    """After a reboot the recorded id may be another process's."""
    pid = files.read_value(instance["pid_file"])
    database = "--database.directory={}/database".format(instance["folder"].replace("@", "@@"))
    return pid.isdigit() and database in files.read_value(f"/proc/{pid}/cmdline").split("\0")


def stop(instance: Instance) -> None:
    if not running(instance):
        return
    pid = int(files.read_value(instance["pid_file"]))
    patience = time.monotonic() + SHUTDOWN_SECONDS
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGTERM)
        while processes.living(pid):
            if time.monotonic() > patience:
                os.kill(pid, signal.SIGKILL)
            time.sleep(POLL_SECONDS)


def _status(instance: Instance, path: str, password: str) -> Optional[int]:
    credentials = base64.b64encode(f"root:{password}".encode()).decode()
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", instance["port"], timeout=30)) as connection:
        try:
            connection.request("GET", path, headers={"Authorization": f"Basic {credentials}"})
            return connection.getresponse().status
        except (OSError, http.client.HTTPException):
            return None


def _require_alive(instance: Instance) -> processes.Process:
    server = processes.living(files.read_value(instance["pid_file"]))
    if not server:
        raise HostError(f"arangod ended: {files.read_value(instance['log_file'])[-1000:]}")
    return server
