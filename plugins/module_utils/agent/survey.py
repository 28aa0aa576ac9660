"""Reads what planning needs to know of the host. It changes nothing."""

import glob
import os
import platform
import pwd
import re
import shutil
import time
from typing import Any, Dict, List, Optional

from ..boot import default_boot, grub, grub_config
from ..system import counters, files, state
from ..system.commands import HostError, run, which
from ..system.places import is_foreign, places
from . import archive, databases, lease


def survey(dedicated: bool, data_dir: Optional[str], most_busy_pct: float) -> Dict[str, Any]:
    where = places(dedicated, data_dir)
    cpuinfo = files.read_value("/proc/cpuinfo")
    reading = state.reading({})
    release = dict(re.findall(r'^(\w+)="?(.*?)"?$', files.read_value("/etc/os-release"), re.MULTILINE))
    family = release.get("ID", "") + " " + release.get("ID_LIKE", "")
    vendor = "".join(state.fields(cpuinfo, "vendor_id")[:1])
    flags = state.cpu_flags(cpuinfo)
    hypervisor = _detect_virtualisation("--vm")
    return {
        "hardware": {
            "cpu_model": _cpu_model(cpuinfo),
            "cpus": int(reading["state"]["cpus"]),
            "architecture": platform.machine(),
            "memory_mb": int(reading["state"]["memory_mb"]),
            "distribution": release.get("PRETTY_NAME", "Linux"),
            "virtual": bool(hypervisor) or "hypervisor" in flags,
            "emulated": hypervisor in ("qemu", "bochs"),  # systemd calls an accelerated QEMU "kvm"
        },
        "state": reading["state"],
        "cmdline": reading["cmdline"],
        "vulnerabilities": state.vulnerabilities(),
        "cpu_flags": flags,
        "cpu_vendor": {"GenuineIntel": "intel", "AuthenticAMD": "amd"}.get(vendor, vendor),
        "os_family": "Debian" if "debian" in family else "RedHat" if re.search("rhel|fedora", family) else "other",
        "uid": os.geteuid(),
        "user": pwd.getpwuid(os.geteuid()).pw_name,
        "memory_map": _memory_map(),
        "places": where,
        "free_bytes": shutil.disk_usage(_existing(where["data"])).free,
        "data_bytes": _size(where["data"]),
        "foreign_data": is_foreign(where["data"]),
        "busy_pct": _busy_pct(most_busy_pct),
        "databases": databases.others(where["work"], where["home"]) if dedicated else [],
        "init_problems": _init_problems() if dedicated else [],
        "boot_problems": _boot_problems(reading) if dedicated else [],
        "in_variant": default_boot.in_variant(),
        "recorded": default_boot.recorded(where["home"]) is not None,
        "lease": lease.holder(where["home"]),
        "open_plan": archive.open_plan(where["home"]),
    }


def _detect_virtualisation(kind: str) -> str:
    found = run(["systemd-detect-virt", kind], check=False) if which("systemd-detect-virt") else ""
    return found.strip().replace("none", "")


def _cpu_model(cpuinfo: str) -> str:
    names = state.fields(cpuinfo, "model name") or state.fields(cpuinfo, "cpu")
    arm = state.fields(cpuinfo, "CPU implementer")[:1] + state.fields(cpuinfo, "CPU part")[:1]
    return names[0] if names else " ".join([platform.machine(), *arm])


def _memory_map() -> List[List[int]]:
    """The firmware's ranges of usable memory, which tell what is left below a mem= cap."""
    return [
        [int(files.read_value(f"{folder}/{edge}"), 16) for edge in ("start", "end")]
        for folder in glob.glob("/sys/firmware/memmap/*")
        if files.read_value(folder + "/type") == "System RAM"
    ]


def _existing(path: str) -> str:
    return path if os.path.exists(path) else _existing(os.path.dirname(path))


def _size(folder: str) -> int:
    return int((run(["du", "-sxB1", folder], check=False).split() or ["0"])[0])


def _busy_pct(enough: float) -> float:
    """The quietest of a few looks, since our own login stirs the host."""
    if enough >= 100:
        return 0.0
    quietest = 100.0
    for __ in range(10):
        before = counters.cpu_times()
        time.sleep(0.5)
        spent = {name: value - before[name] for name, value in counters.cpu_times().items() if "seconds" in name}
        quietest = min(quietest, 100 * (1 - spent["idle_seconds"] / (sum(spent.values()) or 1)))
        if quietest <= enough:
            break
    return quietest


def _init_problems() -> List[str]:
    container = _detect_virtualisation("--container")
    if container or any(map(os.path.exists, ("/.dockerenv", "/run/.containerenv"))):
        return ["the host is a container, which has no boot or kernel of its own"]
    if not os.path.isdir("/run/systemd/system"):
        return ["the host does not run systemd, which the deadline that ends an abandoned variant needs"]
    kexec = re.search(r'^LOAD_KEXEC="?true', files.read_value("/etc/default/kexec"), re.MULTILINE)
    if kexec or files.read_value("/sys/kernel/kexec_loaded") == "1":
        return ["a reboot may go through kexec and skip GRUB: run kexec -u, and turn LOAD_KEXEC off"]
    return []


def _boot_problems(reading: Dict[str, Any]) -> List[str]:
    loaders = glob.glob("/sys/firmware/efi/efivars/LoaderInfo-*")
    if any("systemd-boot" in files.read_value(path).replace("\0", "") for path in loaders):
        return ["the host boots through systemd-boot, and GRUB is the only bootloader that we can drive"]
    try:
        kernel = grub.entry_files(grub.default_entry())[0]
    except HostError as error:
        return [str(error)]
    block = grub.beside_config("grubenv")
    unwritable = _unwritable_for_grub(os.path.dirname(block))
    release = reading["state"]["kernel"]
    pending = grub.environment().get("next_entry")
    checks = [
        (not grub.editenv(), "grub-editenv is missing"),
        (
            not grub_config.supports_one_shot(files.read_value(grub.config_path())),
            f"{grub.config_path()} does not read custom.cfg and next_entry: regenerate it with grub-mkconfig",
        ),
        (not os.path.isfile(block), f"{block} is missing: make it with grub-editenv"),
        (unwritable, f"{block} is on {unwritable}, where GRUB cannot clear a one-shot choice after using it"),
        (pending and pending != grub_config.ENTRY_ID, f"GRUB already has a one-shot choice pending: {pending}"),
        (
            not default_boot.in_variant() and release not in os.path.realpath(kernel),
            f"the host runs {release}, but its default entry boots {kernel}: reboot it first",
        ),
        (shutil.disk_usage(os.path.dirname(block)).free < 1 << 20, f"{os.path.dirname(block)} has no free space"),
    ]
    return [problem for failed, problem in checks if failed]


def _unwritable_for_grub(folder: str) -> str:
    kind, number = run(["findmnt", "-nro", "FSTYPE,MAJ:MIN", "--target", folder]).split()[-2:]
    if kind in ("btrfs", "zfs"):
        return kind
    device = os.path.realpath("/sys/dev/block/" + number)
    if re.search(r"/md\d", device):
        return "software RAID"
    mapping = files.read_value(device + "/dm/uuid")
    return "LVM" if mapping.startswith("LVM") else "an encrypted device" if mapping.startswith("CRYPT") else ""
