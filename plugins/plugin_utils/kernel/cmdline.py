"""Kernel command lines as lists of parameters, each plain text without quoting."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...module_utils.boot.deadline import UNIT
from ...module_utils.system.cmdline import HIDDEN, WRITTEN_WORD, blank, hide_line, split, without_digests
from ..model.errors import Refused
from .merging import merge, name, override, size, value

__all__ = [
    "as_text",
    "compose",
    "for_kernel",
    "from_user",
    "inherited",
    "memory_cap",
    "name",
    "override",
    "split",
    "switches_smt",
    "value",
]

_LOADERS_OWN = ["BOOT_IMAGE", "initrd"]
MOST_BYTES = 2047  # COMMAND_LINE_SIZE on x86 and arm64, less the terminator
# Whatever goes wrong in a variant's kernel, initramfs or init ends in a reboot, and so in the default boot.
WAY_BACK = (
    *("panic=10", "oops=panic", "softlockup_panic=1", "nmi_watchdog=panic"),
    *("rd.shell=0", "rd.emergency=reboot"),
    *("systemd.crash_reboot", "systemd.crash_action=reboot"),
)
# dracut waits for a device for ever, unless rd.timeout is set. That must outlast its retries, of rd.retry seconds.
DRACUT_RETRY_SECONDS = 180
DRACUT_SPARE_SECONDS = 120


def from_user(given: Any, where: str) -> list[str]:
    """Parameters as people write them in YAML: a line, or a list of words, lines and one-key mappings."""
    parameters: list[str] = []
    for item in given if isinstance(given, list) else [given]:
        if isinstance(item, dict):
            item = " ".join(f'{key}="{as_text(value, where)}"' for key, value in item.items())
        if not isinstance(item, str) or not item.strip():
            raise Refused(f"{where}: {item!r} is not a kernel parameter")
        if not item.isprintable() or item.count('"') % 2:
            raise Refused(f"{where}: {hide_line(item, blank)!r} has a control character or an unclosed quote")
        parameters += [word.replace('"', "") for word in WRITTEN_WORD.findall(item)]
    for parameter in parameters:
        if parameter == "--" or not name(parameter) or name(parameter).startswith("perflab."):
            raise Refused(f"{where}: {parameter!r} is not a kernel parameter that a variant may set")
    return parameters


def as_text(value: Any, where: str) -> str:
    """YAML reads an unquoted on or off as a boolean."""
    if value is None or isinstance(value, (list, dict)):
        raise Refused(f"{where}: {value!r} is not a value")
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def for_kernel(parameters: list[str]) -> list[str]:
    """What follows -- goes to init."""
    return parameters[: parameters.index("--")] if "--" in parameters else parameters


def inherited(host_cmdline: str, own: list[str], remove: Iterable[str]) -> list[str]:
    return override(for_kernel(split(host_cmdline)), own, [*remove, *_LOADERS_OWN])


def compose(host_cmdline: str, own: list[str], remove: list[str], hold_units: list[str], marker: str) -> list[str]:
    """All parameters of a variant's boot entry."""
    host = split(host_cmdline)
    # A removal that no host has given a digest stands for any secret in that place.
    remove = [*remove, *(each for each in host if HIDDEN.search(each) and without_digests(each) in remove)]
    asked = merge(for_kernel(host), own, [*remove, *_LOADERS_OWN])
    ours = [*WAY_BACK, _device_timeout(asked), f"systemd.wants={UNIT}"]
    ours += [*(f"systemd.mask={unit}" for unit in hold_units), marker]
    kept = override(asked, [each for each in ours if name(each) not in map(name, own)])
    parameters = [*kept, *ours, *host[len(for_kernel(host)) :]]
    # GRUB drops what does not fit without a word. The allowance is for BOOT_IMAGE and its quoting.
    if len(" ".join(parameters).encode()) > MOST_BYTES - 200:
        raise Refused(f"the command line would pass the kernel's limit of {MOST_BYTES} bytes")
    return parameters


def switches_smt(parameters: Iterable[str]) -> bool:
    return any("nosmt" in each or each.startswith("l1tf=full") for each in parameters)


def memory_cap(parameters: Iterable[str]) -> int | None:
    caps = [size(value(each)) for each in parameters if name(each) == "mem"]
    return min((cap for cap in caps if cap is not None), default=None)


def _device_timeout(parameters: list[str]) -> str:
    seconds = {name(each): int(value(each)) for each in parameters if value(each).isdecimal()}
    enough = seconds.get("rd.retry", DRACUT_RETRY_SECONDS) + DRACUT_SPARE_SECONDS
    return f"rd.timeout={seconds.get('rd.timeout') or enough}"
