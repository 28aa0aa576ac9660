"""The record of the host's default boot, and the way into a variant and back."""

import contextlib
import json
import os
import time
from typing import Any, Dict, List, Optional

from ..system import cmdline, files, launch, reserve, state, switches
from ..system.commands import HostError, run
from ..system.places import DEDICATED_HOME
from . import deadline, driver, held_units

MARKER = "perflab.trial="
SETTLE_SECONDS = 300
_SYSTEM_FILES = ["/etc/fstab", "/etc/sysctl.conf"]


def in_variant() -> bool:
    return any(word.startswith(MARKER) for word in cmdline.running().split())


def is_recorded(home: str) -> bool:
    return os.path.exists(_path(home)) or bool(held_units.recorded(home))


def problems() -> List[str]:
    """What stands in the way of booting a variant once."""
    try:
        loader = driver.load(driver.detect())
        kernel = loader.default_files()[0]
    except HostError as error:
        return [str(error)]
    found, release = loader.problems(), os.uname().release
    if not in_variant() and release not in os.path.realpath(kernel):
        found.append(f"the host runs {release}, but its default entry boots {kernel}: reboot it first")
    return found


def record(
    home: str, python: str, agent_folder: str, grace_seconds: int, reboots: bool, hold_units: List[str]
) -> Dict[str, Any]:
    """Record the default boot unless it is recorded, and install the deadline. Returns its command line."""
    if home != DEDICATED_HOME:
        raise HostError("bench_dedicated_host: changing the boot needs your consent; set it to true")
    saved = _recorded(home)
    changed = saved is None or (reboots and not saved["entry"])
    if changed:
        if in_variant():
            raise HostError("the host runs a variant of which it has no record: reboot it")
        # Every entry needs the line's secrets, also after a variant that dropped them.
        saved = {"reading": dict(state.reading({}), cmdline=cmdline.running()), "entry": None}
        paths = _SYSTEM_FILES
        if reboots:
            saved["driver"] = driver.detect()
            loader = _driver(saved)
            saved.update(loader.snapshot())
            paths = [*paths, *loader.own_files(), *loader.default_files()]
        saved["files"] = {path: {"stat": _stat(path), "sha256": _content(path)} for path in paths}
        files.write(_path(home), json.dumps(saved), 0o600)
    held_units.record(home, hold_units)
    deadline.install(launch.command(python, agent_folder, "boot.deadline"), grace_seconds)
    return {"changed": changed, "cmdline": cmdline.hide_line(saved["reading"]["cmdline"])}


def stage(
    home: str,
    parameters: List[str],
    secrets: List[str],
    linux: Optional[str],
    initrd: Optional[List[str]],
    seconds: int,
) -> Dict[str, Any]:
    """Choose a variant for the next boot, unless it is the one running. The shutdown may take that many seconds.

    Secrets are the user's parameters in clear, of which the entry may have hidden ones.
    """
    saved = _recorded(home)
    loader = _driver(saved)
    parameters = cmdline.reveal(parameters, cmdline.split(saved["reading"]["cmdline"]) + secrets)
    changed = not set(parameters) <= set(cmdline.split(cmdline.running()))
    if changed:
        loader.stage(saved, linux, initrd, parameters)
        deadline.move(home, seconds)
    return {"changed": changed, "boot_id": switches.boot_id(), "command": loader.enter_command()}


def enter(home: str, guarded: bool, runtime: Dict[str, str], process: Dict[str, bool]) -> Dict[str, Any]:
    """Finish entering a variant, and read what came of it."""
    drift = []
    if in_variant():
        saved = _recorded(home)
        if not saved:
            raise HostError("the host runs a variant of which it has no record: reboot it")
        loader = _driver(saved)
        loader.confirm_escape()
        settle(home)
        drift = loader.default_changes(saved) + _changed_files(saved, loader.default_files())
    if guarded:
        deadline.arm(home)
    switches.set_runtime(home, runtime)
    return dict(state.reading(process), drift=drift)


def settle(home: str) -> None:
    """Wait for the end of the boot, whose services would compete with the warm-up."""
    until = time.monotonic() + SETTLE_SECONDS
    while time.monotonic() < until:
        deadline.move(home, 0)
        if run(["systemctl", "is-system-running"], check=False).strip() not in ("initializing", "starting"):
            return
        time.sleep(1)


def leave(home: str, seconds: int) -> Dict[str, Any]:
    """Take our entry out of the bootloader. Says whether it takes a reboot to reach the default boot."""
    reserve.release(home)
    saved = _recorded(home) or {}
    reboot = in_variant()
    if saved.get("entry") or reboot:
        _driver(saved).unstage(saved)
    deadline.move(home, seconds)
    return {"changed": reboot, "in_variant": reboot, "boot_id": switches.boot_id()}


def verify(home: str, forget: bool) -> Dict[str, Any]:
    """Undo the rest and compare the host with its record, which is kept for as long as they differ."""
    differences = switches.put_back(home)
    saved = _recorded(home)
    if saved:
        settle(home)
        differences += _changed_boot(saved["reading"], state.reading({})) + _changed_files(saved, list(saved["files"]))
        if saved["entry"]:
            differences += _driver(saved).variable_changes(saved) + _driver(saved).default_changes(saved)
    if in_variant():
        differences.append("the host still runs a variant")
    else:
        deadline.remove(home)
        if forget or not differences:
            files.remove(_path(home))
    return {"changed": bool(saved), "differences": differences + held_units.verify(home)}


def _recorded(home: str) -> Any:
    return files.read_json(_path(home))


def _driver(saved: Dict[str, Any]) -> driver.BootDriver:
    """A record of release 0.1.0 does not name its driver."""
    return driver.load(saved.get("driver") or driver.detect())


def _changed_boot(then: Dict[str, Any], now: Dict[str, Any]) -> List[str]:
    def lasting(reading: Dict[str, Any]) -> Dict[str, str]:
        kept = {name: value for name, value in reading["state"].items() if name != "memory_mb"}
        return dict(kept, cmdline=cmdline.hide_line(reading["cmdline"]))

    return driver.changes("", lasting(then), lasting(now))


def _changed_files(saved: Dict[str, Any], paths: List[str]) -> List[str]:
    known = saved["files"]
    touched = (path for path in paths if path in known and _stat(path) != known[path]["stat"])
    return [f"{path} has changed" for path in touched if _content(path) != known[path]["sha256"]]


def _stat(path: str) -> Optional[List[int]]:
    """Enough to tell that a file is untouched: no program can set ctime back."""
    with contextlib.suppress(FileNotFoundError):
        found = os.stat(path)
        return [found.st_ino, found.st_size, found.st_ctime_ns]
    return None


def _content(path: str) -> Optional[str]:
    return files.sha256(path) if os.path.exists(path) else None


def _path(home: str) -> str:
    return os.path.join(home, "boot.json")
