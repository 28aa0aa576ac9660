"""The record of the host's default boot, and the way into a variant and back."""

import contextlib
import json
import os
import time
from typing import Any, Dict, List, Optional

from ..system import files, launch, reserve, state, switches
from ..system.commands import HostError, run
from . import deadline, grub, grub_config

MARKER = "perflab.trial="
SETTLE_SECONDS = 300


def in_variant() -> bool:
    return any(word.startswith(MARKER) for word in files.read_value("/proc/cmdline").split())


def recorded(home: str) -> Any:
    return files.read_json(_path(home))


def record(home: str, python: str, agent_folder: str, grace_seconds: int, with_grub: bool) -> Dict[str, Any]:
    """Record the default boot unless it is recorded, and install the deadline. Returns its command line."""
    saved = recorded(home)
    changed = saved is None or (with_grub and not saved["entry"])
    if changed:
        if in_variant():
            raise HostError("the host runs a variant of which it has no record: reboot it")
        saved = {"reading": state.reading({}), "entry": None, "files": {}}
        paths = ["/etc/fstab", "/etc/sysctl.conf"]
        if with_grub:
            saved.update(entry=grub.default_entry(), environment=grub.environment())
            paths += [grub.config_path(), grub.beside_config("custom.cfg"), *grub.entry_files(saved["entry"])]
        saved["files"] = {path: {"stat": _stat(path), "sha256": _content(path)} for path in paths}
        files.write(_path(home), json.dumps(saved))
    deadline.install(launch.command(python, agent_folder, "boot.deadline"), grace_seconds)
    return {"changed": changed, "cmdline": saved["reading"]["cmdline"]}


def stage(
    home: str, marker: str, parameters: List[str], linux: Optional[str], initrd: Optional[List[str]], seconds: int
) -> Dict[str, Any]:
    """Choose a variant for the next boot, unless it is the one running. The shutdown may take that many seconds."""
    changed = marker not in files.read_value("/proc/cmdline").split()
    if changed:
        grub.stage(recorded(home)["entry"], linux, initrd, parameters)
        deadline.move(home, seconds)
    return {"changed": changed, "boot_id": switches.boot_id()}


def enter(home: str, guarded: bool, runtime: Dict[str, str], process: Dict[str, bool]) -> Dict[str, Any]:
    """Finish entering a variant, and read what came of it."""
    drift = []
    if in_variant():
        if grub.environment().get("next_entry") == grub_config.ENTRY_ID:
            grub.set_next_entry("")
            raise HostError("GRUB did not clear its one-shot choice, so a bad variant would boot for ever")
        settle(home)
        drift = _changed_default_boot(recorded(home))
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
    """Take our entry out of GRUB. Says whether it takes a reboot to reach the default boot."""
    reserve.release(home)
    saved = recorded(home)
    if saved and saved["entry"]:
        custom = saved["files"][grub.beside_config("custom.cfg")]
        grub.unstage(saved["environment"].get("next_entry"), keep_custom=custom["sha256"] is not None)
    reboot = bool(saved) and in_variant()
    deadline.move(home, seconds)
    return {"changed": reboot, "in_variant": reboot, "boot_id": switches.boot_id()}


def verify(home: str, forget: bool) -> Dict[str, Any]:
    """Undo the rest and compare the host with its record, which is kept for as long as they differ."""
    differences = switches.put_back(home)
    saved = recorded(home)
    if saved:
        settle(home)
        differences += _changed_boot(saved["reading"], state.reading({})) + _changed_files(saved, list(saved["files"]))
        if saved["entry"]:
            # A blank next_entry is what GRUB leaves after any one-shot boot.
            differences += _changes("GRUB's ", *({k: v for k, v in each.items() if v} for each in _environments(saved)))
            differences += _changed_entry(saved)
        if not in_variant():
            deadline.remove(home)
            if forget or not differences:
                files.remove(_path(home))
    return {"changed": bool(saved), "differences": differences}


def _environments(saved: Dict[str, Any]) -> List[Dict[str, str]]:
    return [saved["environment"], grub.environment()]


def _changed_boot(then: Dict[str, Any], now: Dict[str, Any]) -> List[str]:
    def lasting(reading: Dict[str, Any]) -> Dict[str, str]:
        kept = {name: value for name, value in reading["state"].items() if name != "memory_mb"}
        return dict(kept, cmdline=reading["cmdline"])

    return _changes("", lasting(then), lasting(now))


def _changed_default_boot(saved: Dict[str, Any]) -> List[str]:
    return _changed_entry(saved) + _changed_files(saved, grub.entry_files(saved["entry"]))


def _changed_entry(saved: Dict[str, Any]) -> List[str]:
    then, now = (
        {"kernel and initramfs": " ".join(grub.entry_files(e))} for e in (saved["entry"], grub.default_entry())
    )
    return _changes("the default entry's ", then, now)


def _changed_files(saved: Dict[str, Any], paths: List[str]) -> List[str]:
    touched = (path for path in paths if _stat(path) != saved["files"][path]["stat"])
    return [f"{path} has changed" for path in touched if _content(path) != saved["files"][path]["sha256"]]


def _changes(owner: str, then: Dict[str, str], now: Dict[str, str]) -> List[str]:
    names = (name for name in sorted({*then, *now}) if then.get(name) != now.get(name))
    return [f"{owner}{name}: was {then.get(name, 'unset')}, is {now.get(name, 'unset')}" for name in names]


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
