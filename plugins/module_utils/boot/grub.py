"""Drives the host's GRUB: one entry of ours in custom.cfg, chosen for one boot."""

import glob
import os
import posixpath
import re
from typing import Dict, List, Optional

from ..system import files
from ..system.commands import HostError, run, which
from . import grub_config

# Boot counting and failure detection rewrite these on every boot.
_VOLATILE = re.compile(r"boot_(success|indeterminate|counter)|recordfail|initrd\w+|prev_entry")


def config_path() -> str:
    # Red Hat 7 and 8 keep the configuration on the EFI partition; later ones leave only a stub there.
    efi = sorted(glob.glob("/boot/efi/EFI/*/grub.cfg")) if os.path.isdir("/sys/firmware/efi") else []
    for path in ("/boot/grub/grub.cfg", *efi, "/boot/grub2/grub.cfg"):
        if re.search(r"^\s*(menuentry |blscfg)", files.read(path) or "", re.MULTILINE):
            return path
    raise HostError("found no GRUB configuration under /boot, and GRUB is the only bootloader that we can drive")


def beside_config(name: str) -> str:
    return os.path.realpath(os.path.join(os.path.dirname(config_path()), name))


def environment() -> Dict[str, str]:
    found = grub_config.parse_environment(files.read(beside_config("grubenv")) or "")
    return {name: value for name, value in found.items() if not _VOLATILE.fullmatch(name)}


def default_entry() -> grub_config.Entry:
    paths = glob.glob("/boot/loader/entries/*.conf")
    bls = {os.path.basename(path)[: -len(".conf")]: files.read_value(path) for path in paths}
    return grub_config.default_entry(files.read_value(config_path()), environment(), bls)


def entry_files(entry: grub_config.Entry) -> List[str]:
    folder = posixpath.dirname(entry["linux"])
    paths = [path for path in (entry["linux"], *entry["initrd"]) if not path.startswith("$")]
    return [posixpath.join("/boot", posixpath.relpath(path, folder)) for path in paths]


def stage(default: grub_config.Entry, linux: Optional[str], initrd: Optional[List[str]], parameters: List[str]) -> None:
    def as_grub_sees(path: str) -> str:
        if not os.path.isfile(path):
            raise HostError(f"{path} is missing, so the variant would not boot")
        return grub_config.quote(posixpath.join(posixpath.dirname(default["linux"]), posixpath.relpath(path, "/boot")))

    kernel = as_grub_sees(linux or entry_files(default)[0])
    images = default["initrd"] if initrd is None else [as_grub_sees(path) for path in initrd]
    _write_custom(grub_config.entry_text(default, kernel, images, parameters))
    set_next_entry(grub_config.ENTRY_ID)


def unstage(next_entry: Optional[str], keep_custom: bool) -> None:
    if environment().get("next_entry") in (grub_config.ENTRY_ID, "", None):
        set_next_entry(next_entry)
    _write_custom(None)
    custom = beside_config("custom.cfg")
    if not keep_custom and files.read(custom) == "":
        files.remove(custom)


def set_next_entry(value: Optional[str]) -> None:
    """What grub-reboot does, without its slow probing of every disk."""
    if environment().get("next_entry") != value:
        change = ["unset", "next_entry"] if value is None else ["set", "next_entry=" + value]
        block = beside_config("grubenv")
        run([editenv() or "grub-editenv", block, *change])
        with open(block) as written:
            os.fsync(written.fileno())


def editenv() -> Optional[str]:
    return which("grub-editenv") or which("grub2-editenv")


def _write_custom(entry: Optional[str]) -> None:
    path = beside_config("custom.cfg")
    old = files.read(path)
    new = grub_config.with_entry(old or "", entry)
    if new != (old or ""):
        files.write(path, new, 0o600 if old is None else os.stat(path).st_mode & 0o777)
