"""Kernel command lines as lists of parameters, each plain text without quoting."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ...module_utils.boot.deadline import UNIT
from ..model.errors import Refused

MOST_BYTES = 2047  # COMMAND_LINE_SIZE on x86 and arm64, less the terminator
# Whatever goes wrong in a variant's kernel, initramfs or init ends in a reboot, and so in the default boot.
WAY_BACK = (
    *("panic=10", "oops=panic", "softlockup_panic=1", "nmi_watchdog=panic"),
    *("rd.shell=0", "rd.emergency=reboot"),
    *("systemd.crash_reboot", "systemd.crash_action=reboot"),
)
# Each occurrence adds to the others, so a variant's own replaces none of the host's.
ADDITIVE = {
    "systemd.mask",
    "systemd.wants",
    "rd.lvm.lv",
    "rd.md.uuid",
    "rd.luks.uuid",
    "modprobe.blacklist",
    "nmi_watchdog",
}


def split(text: str) -> list[str]:
    """Split /proc/cmdline. GRUB put quotes around words with spaces, and a backslash before literal quotes."""
    words = re.findall(r"""(?:\\["'\\]|"(?:\\.|[^"\\])*"|\S)+""", text)
    return [re.sub(r"""\\(["'\\])|\"""", lambda found: found.group(1) or "", word) for word in words]


def from_user(given: Any, where: str) -> list[str]:
    """Parameters as people write them in YAML: a line, or a list of words, lines and one-key mappings."""
    parameters: list[str] = []
    for item in given if isinstance(given, list) else [given]:
        if isinstance(item, dict):
            item = " ".join(f'{key}="{as_text(value, where)}"' for key, value in item.items())
        if not isinstance(item, str) or not item.strip():
            raise Refused(f"{where}: {item!r} is not a kernel parameter")
        if not item.isprintable() or item.count('"') % 2:
            raise Refused(f"{where}: {item!r} has a control character or an unclosed quote")
        parameters += [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', item)]
    for parameter in parameters:
        if parameter == "--" or not name(parameter) or name(parameter).startswith("perflab."):
            raise Refused(f"{where}: {parameter!r} is not a kernel parameter that a variant may set")
    return parameters


def as_text(value: Any, where: str) -> str:
    """YAML reads an unquoted on or off as a boolean."""
    if value is None or isinstance(value, (list, dict)):
        raise Refused(f"{where}: {value!r} is not a value")
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def name(parameter: str) -> str:
    return parameter.partition("=")[0].replace("-", "_")


def value(parameter: str) -> str:
    return parameter.partition("=")[2]


def for_kernel(parameters: list[str]) -> list[str]:
    """What follows -- goes to init."""
    return parameters[: parameters.index("--")] if "--" in parameters else parameters


def override(parameters: Iterable[str], own: list[str], remove: Iterable[str] = ()) -> list[str]:
    """What remains of the parameters beside a variant's own. A removal is a name, or a name with one value."""
    names = {name(each) for each in own} - ADDITIVE | {name(each) for each in remove if "=" not in each}
    exact = {(name(each), value(each)) for each in remove if "=" in each}
    return [each for each in parameters if name(each) not in names and (name(each), value(each)) not in exact]


def inherited(host_cmdline: str, own: list[str], remove: Iterable[str]) -> list[str]:
    return override(for_kernel(split(host_cmdline)), own, [*remove, "BOOT_IMAGE", "initrd"])


def compose(host_cmdline: str, own: list[str], remove: list[str], hold_units: list[str], marker: str) -> list[str]:
    """All parameters of a variant's boot entry."""
    ours = [*WAY_BACK, f"systemd.wants={UNIT}", *(f"systemd.mask={unit}" for unit in hold_units), marker]
    host = split(host_cmdline)
    parameters = [*inherited(host_cmdline, own + ours, remove), *own, *ours, *host[len(for_kernel(host)) :]]
    # GRUB drops what does not fit without a word. The allowance is for BOOT_IMAGE and its quoting.
    if len(" ".join(parameters).encode()) > MOST_BYTES - 200:
        raise Refused(f"the command line would pass the kernel's limit of {MOST_BYTES} bytes")
    return parameters


def memory_cap(parameters: Iterable[str]) -> int | None:
    sizes = [re.fullmatch(r"(\d+)([kmgt]?)", value(each).lower()) for each in parameters if name(each) == "mem"]
    caps = [int(size[1]) << 10 * " kmgt".index(size[2] or " ") for size in sizes if size]
    return min(caps, default=None)
