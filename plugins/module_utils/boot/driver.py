"""What a bootloader must offer. Each driver is a package beside this file, whose module driver has a DRIVER."""

import os
import pkgutil
from abc import ABC, abstractmethod
from importlib import import_module
from typing import Any, Dict, List, Optional

from ..system.commands import HostError

# What a driver needs to remember of the default boot, as plain JSON.
Snapshot = Dict[str, Any]


class BootDriver(ABC):
    """Boots a variant once, and leaves the default entry alone."""

    @abstractmethod
    def why_not(self) -> Optional[str]:
        """Why the host does not boot through this loader. None if it does."""

    @abstractmethod
    def problems(self) -> List[str]:
        """What the user must mend before one boot can be staged safely."""

    @abstractmethod
    def default_files(self) -> List[str]:
        """The kernel that the default entry boots now, and then its initramfs files."""

    @abstractmethod
    def own_files(self) -> List[str]:
        """The loader's configuration, which must end as it began."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The default entry and the loader's variables, before any change. Its key "entry" is never empty."""

    @abstractmethod
    def stage(self, saved: Snapshot, linux: Optional[str], initrd: Optional[List[str]], parameters: List[str]) -> None:
        """Choose a variant for the next boot. None is the default's file. Only root may read the parameters."""

    @abstractmethod
    def enter_command(self) -> List[str]:
        """What leaves the running boot for the staged one."""

    @abstractmethod
    def confirm_escape(self) -> None:
        """In a variant, raise HostError unless any reboot now leads to the default entry."""

    @abstractmethod
    def unstage(self, saved: Snapshot) -> None:
        """Remove all that stage wrote, and nothing else. The snapshot is empty if the record is lost."""

    @abstractmethod
    def default_changes(self, saved: Snapshot) -> List[str]:
        """How the default entry differs from the snapshot's."""

    @abstractmethod
    def variable_changes(self, saved: Snapshot) -> List[str]:
        """How the loader's variables differ from the snapshot's, once nothing is staged."""


def load(name: str) -> BootDriver:
    driver: BootDriver = import_module(f".{name}.driver", __package__).DRIVER
    return driver


def detect() -> str:
    """The name of the driver for this host."""
    names = sorted(name for __, name, is_package in pkgutil.iter_modules([os.path.dirname(__file__)]) if is_package)
    reasons = {name: load(name).why_not() for name in names}
    for name in names:
        if not reasons[name]:
            return name
    raise HostError(f"the host has no bootloader that we can drive: {'; '.join(map(str, reasons.values()))}")


def default_initrds() -> List[str]:
    return load(detect()).default_files()[1:]


def changes(owner: str, then: Dict[str, str], now: Dict[str, str]) -> List[str]:
    names = (name for name in sorted({*then, *now}) if then.get(name) != now.get(name))
    return [f"{owner}{name}: was {then.get(name, 'unset')}, is {now.get(name, 'unset')}" for name in names]
