"""Kernel switches under /sys and /proc. Each original is recorded before its first change in a boot."""

import contextlib
import json
import os
import re
from typing import Dict, List, Optional

from . import files
from .commands import HostError

RED_HAT = ("pti_enabled", "ibrs_enabled", "ibpb_enabled", "retp_enabled")
RUNTIME = dict({name: "/sys/kernel/debug/x86/" + name for name in RED_HAT}, smt="/sys/devices/system/cpu/smt/control")


def boot_id() -> str:
    return files.read_value("/proc/sys/kernel/random/boot_id")


def current(path: str) -> str:
    """A switch's value as it would be written: "always [never]" is "never"."""
    text = " ".join(files.read_value(path).split())
    chosen = re.search(r"\[(\S+)\]", text)
    return chosen.group(1) if chosen else text


def remember(home: str, paths: List[str]) -> None:
    originals = _originals(home)
    unknown = {path: current(path) for path in paths if path not in originals}
    if unknown:
        files.write(_record(home), json.dumps({"boot_id": boot_id(), "originals": dict(originals, **unknown)}))


def write(home: str, values: Dict[str, str]) -> Dict[str, bool]:
    remember(home, list(values))
    changed = False
    for path, value in values.items():
        try:
            changed |= _set(path, value)
        except OSError as error:
            raise HostError(f"the kernel refused {value} for {path}: {error.strerror}") from error
    return {"changed": changed}


def set_runtime(home: str, wanted: Dict[str, str]) -> None:
    """Undo the last variant's switches and set these. They are coupled, so only reading them back tells the outcome."""
    put_back(home, list(RUNTIME.values()))
    if wanted:
        remember(home, [path for path in RUNTIME.values() if os.path.exists(path)])
        _set_all({RUNTIME[name]: value for name, value in wanted.items()})


def put_back(home: str, paths: Optional[List[str]] = None) -> List[str]:
    """Returns the differences that remain."""
    originals = {path: value for path, value in _originals(home).items() if paths is None or path in paths}
    _set_all(originals)
    differences = [
        f"{path} is {current(path)}, and was {value}" for path, value in originals.items() if current(path) != value
    ]
    if paths is None and not differences:
        files.remove(_record(home))
    return differences


def _set_all(values: Dict[str, str]) -> None:
    # Twice, because one switch can flip another or make it writable, as SMT does for a CPU's governor.
    for path, value in 2 * list(values.items()):
        with contextlib.suppress(OSError):
            _set(path, value)


def _set(path: str, value: str) -> bool:
    if current(path) == value:
        return False
    with open(path, "w") as switch:
        switch.write(value)
    return True


def _originals(home: str) -> Dict[str, str]:
    record = files.read_json(_record(home))
    return dict(record["originals"]) if record and record["boot_id"] == boot_id() else {}


def _record(home: str) -> str:
    return os.path.join(home, "switches.json")
