"""The host side of the role tuning. Nothing that it sets outlasts the boot."""

import os
import re
import time
from typing import Any, Dict, List, Set

from ..system import commands, files, switches
from ..system.commands import HostError
from ..system.places import DEDICATED_HOME
from . import data_device

Settings = Dict[str, Any]

_SYSCTL_FILE = "/run/perflab-sysctl.conf"  # ansible.posix.sysctl insists on a file; no boot reads this one
_CPUS = "/sys/devices/system/cpu"
_TRANSPARENT_HUGE_PAGES = "/sys/kernel/mm/transparent_hugepage/enabled"
_TUNED_LOG = "/var/log/tuned/tuned.log"
_TUNED_SECONDS = 120
_SIDES = ("server", "client")
_UNCHANGED = "unchanged"


def check(home: str, settings: Settings) -> Dict[str, Any]:
    """Read-only. Each problem starts with its key."""
    problems = _sysctl_problems(settings)
    for find in (_cpu_sets, _switch_values):
        try:
            find(settings)
        except HostError as error:
            problems.append(str(error))
    device, filesystem, options = settings["data_device"], settings["filesystem"], settings["mount_options"]
    problems += [
        f"mount_options: {word!r} is no option." for word in options if not re.fullmatch(r"\w[\w=.:/-]*", word)
    ]
    refusal = device and data_device.problem(home, device, filesystem)
    if refusal:
        problems.append(f"data_device: {refusal}")
    notes = []
    if device and data_device.usable_options(filesystem, options, os.uname().release) != options:
        notes.append("The data is mounted without nobarrier, which this kernel's XFS refuses.")
    if not device and set(options) - {"noatime"}:
        notes.append("No data_device is named, so the data stays on the host's own filesystem and mount options.")
    # A filesystem keeps a few percent for itself.
    free = data_device.size(device) * 93 // 100 if device and not refusal else None
    return {"problems": problems, "notes": notes, "free_bytes": free}


def make_filesystem(home: str, settings: Settings, folder: str) -> Dict[str, Any]:
    made = data_device.make(home, settings["data_device"], settings["filesystem"], settings["mount_options"], folder)
    return {"changed": made, "mount": data_device.mount_needed(home)}


def enter(home: str, settings: Settings, shared_memory_bytes: int) -> Dict[str, Any]:
    """Sets the switches under /sys, and returns the sysctls and the mount that are left for ansible.posix."""
    values = _switch_values(settings)
    sysctls = _sysctls(settings, shared_memory_bytes)
    if values or sysctls:
        _wait_for_tuned()
        switches.remember(home, list(map(_sysctl_path, sysctls)))
    return {
        **switches.write(home, values),
        "sysctl_file": _SYSCTL_FILE,
        "sysctls": {name: value for name, value in sysctls.items() if switches.current(_sysctl_path(name)) != value},
        "mount": data_device.mount_needed(home) if settings["data_device"] else None,
    }


def confirm(home: str, settings: Settings, shared_memory_bytes: int) -> Dict[str, List[int]]:
    """Reads everything back, and returns the CPU sets."""
    sysctls = {_sysctl_path(name): value for name, value in _sysctls(settings, shared_memory_bytes).items()}
    problems = [
        f"{path} is {switches.current(path)}, not {value}."
        for path, value in {**_switch_values(settings), **sysctls}.items()
        if switches.current(path) != value
    ]
    if settings["data_device"] and data_device.mount_needed(home):
        problems.append("The data filesystem is not mounted.")
    if problems:
        raise HostError("The tuning did not take effect: " + " ".join(problems))
    return _cpu_sets(settings)


def undo(home: str, remove_data: bool) -> Dict[str, Any]:
    """Does what needs no unmounting, and returns the folders that are still `mounted`."""
    mounted = data_device.mounted_folders(home)
    wiped = remove_data and not mounted and data_device.wipe(home)
    if home == DEDICATED_HOME:
        files.remove(_SYSCTL_FILE)
    differences = switches.put_back(home) + [f"The data filesystem is still mounted on {path}." for path in mounted]
    return {"changed": wiped, "mounted": mounted, "differences": differences}


def parse_cpus(text: str) -> Set[int]:
    """A list in the kernel's form, such as 0-3,8."""
    ranges = [re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part.strip()) for part in text.split(",")]
    spans = [range(int(found.group(1)), int(found.group(2) or found.group(1)) + 1) for found in ranges if found]
    if len(spans) != len(ranges) or not all(spans):
        raise ValueError(f"{text!r} is not a list of CPUs such as 0-3,8.")
    return {cpu for span in spans for cpu in span}


def huge_pages_wanted(meminfo: str, shared_memory_bytes: int) -> int:
    """The pool that has room for the server beside the pages that others use or have reserved."""
    sizes = {name: int(value) for name, value in re.findall(r"^(\w+): +(\d+)", meminfo, re.MULTILINE)}
    if "Hugepagesize" not in sizes:
        raise HostError("huge_pages: this kernel has none.")
    taken = sizes["HugePages_Total"] - sizes["HugePages_Free"] + sizes["HugePages_Rsvd"]
    return max(sizes["HugePages_Total"], taken - -shared_memory_bytes // (sizes["Hugepagesize"] * 1024))


def _cpu_sets(settings: Settings) -> Dict[str, List[int]]:
    """Only the CPUs that are online count: a variant may switch SMT off."""
    sets: Dict[str, List[int]] = {side: [] for side in _SIDES}
    for side in _SIDES:
        text = settings[f"{side}_cpus"]
        if not text:
            continue
        try:
            named = parse_cpus(text)
        except ValueError as error:
            raise HostError(f"{side}_cpus: {error}") from error
        if named - _listed("present"):
            raise HostError(f"{side}_cpus: the host has only the CPUs {files.read_value(_CPUS + '/present')}.")
        sets[side] = sorted(named & _listed("online"))
        if not sets[side]:
            raise HostError(f"{side}_cpus: none of {text} is online.")
    return sets


def _listed(name: str) -> Set[int]:
    return parse_cpus(files.read_value(f"{_CPUS}/{name}"))


def _switch_values(settings: Settings) -> Dict[str, str]:
    values = {}
    if settings["transparent_huge_pages"] != _UNCHANGED:
        if not os.path.exists(_TRANSPARENT_HUGE_PAGES):
            raise HostError("transparent_huge_pages: this kernel has none.")
        values[_TRANSPARENT_HUGE_PAGES] = settings["transparent_huge_pages"]
    if settings["governor"]:
        for folder in (f"{_CPUS}/cpu{cpu}/cpufreq" for cpu in sorted(_listed("online"))):
            governors = files.read_value(f"{folder}/scaling_available_governors").split()
            if settings["governor"] not in governors:
                offered = ", ".join(governors) or "none, as in most guests"
                raise HostError(f"governor: {settings['governor']} is not among this host's: {offered}.")
            values[f"{folder}/scaling_governor"] = settings["governor"]
    if settings["turbo"] != _UNCHANGED:
        values.update(_turbo(settings["turbo"]))
    return values


def _turbo(on: bool) -> Dict[str, str]:
    for path, value in ((f"{_CPUS}/intel_pstate/no_turbo", not on), (f"{_CPUS}/cpufreq/boost", on)):
        if os.path.exists(path):
            return {path: str(int(value))}
    raise HostError("turbo: this host's CPU frequency driver has no switch for it.")


def _sysctls(settings: Settings, shared_memory_bytes: int) -> Dict[str, str]:
    shared_memory_bytes = int(shared_memory_bytes)  # text, before ansible-core 2.19
    values = {name: int(value) if isinstance(value, bool) else value for name, value in settings["sysctls"].items()}
    if settings["huge_pages"] and shared_memory_bytes:
        values["vm.nr_hugepages"] = huge_pages_wanted(files.read_value("/proc/meminfo"), shared_memory_bytes)
    return {name: " ".join(str(value).split()) for name, value in values.items()}


def _sysctl_path(name: str) -> str:
    return "/proc/sys/" + name.replace(".", "/")


def _sysctl_problems(settings: Settings) -> List[str]:
    problems = []
    for name, value in settings["sysctls"].items():
        if not re.fullmatch(r"\w[\w-]*(\.[\w-]+)+", name) or files.read(_sysctl_path(name)) is None:
            problems.append(f"sysctls: this kernel has no {name} that can be read, and so put back.")
        elif not isinstance(value, (str, int)) or not re.fullmatch(r"[\w\s.,:/+-]+", str(value)):
            problems.append(f"sysctls: {value!r} is no value for {name}.")
    if settings["huge_pages"] and "vm.nr_hugepages" in settings["sysctls"]:
        problems.append("sysctls: vm.nr_hugepages contradicts huge_pages, which works that number out.")
    return problems


def _wait_for_tuned() -> None:
    """tuned applies its profile late in the boot, over what it finds. Stopping it would undo the profile."""
    if not os.path.exists(_TUNED_LOG):
        return
    give_up = time.monotonic() + _TUNED_SECONDS
    while _tuned_is_busy():
        if time.monotonic() > give_up:
            raise HostError(f"tuned has not finished applying its profile after {_TUNED_SECONDS} s.")
        time.sleep(1)


def _tuned_is_busy() -> bool:
    unit = commands.run(["systemctl", "show", "--property=ActiveState,Job", "tuned.service"], check=False)
    if re.search(r"^(ActiveState=activating|Job=[1-9])", unit, re.MULTILINE):
        return True
    events = re.findall(r"starting tuning|static tuning from profile|terminating", files.read_value(_TUNED_LOG))
    return "ActiveState=active" in unit and events[-1:] == ["starting tuning"]
