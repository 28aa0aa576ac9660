"""Drives the host's GRUB: one entry of ours in custom.cfg, chosen for one boot."""

import glob
import os
import posixpath
import re
import shutil
from typing import Dict, List, Optional

from ...system import cmdline, files
from ...system.commands import HostError, run, which
from ..deadline import REBOOT
from ..driver import BootDriver, Snapshot, changes
from . import config

BOOT = "/boot"
_NO_CONFIG = "there is no GRUB configuration under /boot"
# Boot counting and failure detection rewrite these on every boot.
_VOLATILE = re.compile(r"boot_(success|indeterminate|counter)|recordfail|initrd\w+|prev_entry")


class Grub(BootDriver):
    def why_not(self) -> Optional[str]:
        loaders = glob.glob("/sys/firmware/efi/efivars/LoaderInfo-*")
        if any("systemd-boot" in files.read_value(path).replace("\0", "") for path in loaders):
            return "it boots through systemd-boot, not GRUB"
        return None if _config_paths() else _NO_CONFIG

    def problems(self) -> List[str]:
        path, block = _config_path(), _beside_config("grubenv")
        text, folder = files.read_value(path), os.path.dirname(block)
        unwritable = _unwritable_for_grub(folder)
        checks = [
            (not _editenv(), "grub-editenv is missing"),
            (
                not config.supports_one_shot(text),
                f"{path} does not read custom.cfg and next_entry: regenerate it with grub-mkconfig",
            ),
            (config.waits_for_ever(text), f"{path} waits at its menu for ever: set GRUB_TIMEOUT, and regenerate it"),
            (not os.path.isfile(block), f"{block} is missing: make it with grub-editenv"),
            (unwritable, f"{block} is on {unwritable}, where GRUB cannot clear a one-shot choice after using it"),
            (shutil.disk_usage(folder).free < 1 << 20, f"{folder} has no free space"),
        ]
        return [problem for failed, problem in checks if failed] + _foreign_choice()

    def default_files(self) -> List[str]:
        return config.entry_files(_default_entry(), BOOT)

    def own_files(self) -> List[str]:
        return [_config_path(), _beside_config("custom.cfg")]

    def snapshot(self) -> Snapshot:
        custom_mode = _mode(_beside_config("custom.cfg"))
        return {"entry": _default_entry(), "environment": _environment(), "custom_mode": custom_mode}

    def stage(self, saved: Snapshot, linux: Optional[str], initrd: Optional[List[str]], parameters: List[str]) -> None:
        default = saved["entry"]

        def as_grub_sees(path: str) -> str:
            if not os.path.isfile(path):
                raise HostError(f"{path} is missing, so the variant would not boot")
            return config.quote(posixpath.join(posixpath.dirname(default["linux"]), posixpath.relpath(path, BOOT)))

        for problem in _foreign_choice():
            raise HostError(problem)
        kernel = as_grub_sees(linux or config.entry_files(default, BOOT)[0])
        images = default["initrd"] if initrd is None else [as_grub_sees(path) for path in initrd]
        _write_custom(config.entry_text(default, kernel, images, parameters), 0o600)
        _set_next_entry(config.ENTRY_ID)

    def enter_command(self) -> List[str]:
        return REBOOT

    def confirm_escape(self) -> None:
        if _environment().get("next_entry") == config.ENTRY_ID:
            _set_next_entry("")
            raise HostError("GRUB did not clear its one-shot choice, so a bad variant would boot for ever")

    def unstage(self, saved: Snapshot) -> None:
        if not _foreign_choice():
            _set_next_entry(saved.get("environment", {}).get("next_entry"))
        custom = _beside_config("custom.cfg")
        _write_custom(None, saved.get("custom_mode") or _mode(custom) or 0o600)
        was_absent = custom in saved.get("files", {}) and saved["files"][custom]["sha256"] is None
        if was_absent and files.read(custom) == "":
            files.remove(custom)

    def default_changes(self, saved: Snapshot) -> List[str]:
        both = (config.entry_files(saved["entry"], BOOT), self.default_files())
        then, now = ({"kernel and initramfs": " ".join(paths)} for paths in both)
        return changes("the default entry's ", then, now)

    def variable_changes(self, saved: Snapshot) -> List[str]:
        # A blank next_entry is what GRUB leaves after any one-shot boot. Red Hat's kernelopts is a command line.
        then, now = (
            {name: cmdline.hide_line(value) for name, value in environment.items() if value}
            for environment in (saved["environment"], _environment())
        )
        return changes("GRUB's ", then, now)


DRIVER = Grub()


def _config_paths() -> List[str]:
    # Red Hat 7 and 8 keep the configuration on the EFI partition; later ones leave only a stub there.
    efi = sorted(glob.glob(BOOT + "/efi/EFI/*/grub.cfg")) if os.path.isdir("/sys/firmware/efi") else []
    paths = (BOOT + "/grub/grub.cfg", *efi, BOOT + "/grub2/grub.cfg")
    return [path for path in paths if re.search(r"^\s*(menuentry |blscfg)", files.read(path) or "", re.MULTILINE)]


def _config_path() -> str:
    for path in _config_paths():
        return path
    raise HostError(_NO_CONFIG)


def _beside_config(name: str) -> str:
    return os.path.realpath(os.path.join(os.path.dirname(_config_path()), name))


def _environment() -> Dict[str, str]:
    found = config.parse_environment(files.read(_beside_config("grubenv")) or "")
    return {name: value for name, value in found.items() if not _VOLATILE.fullmatch(name)}


def _default_entry() -> config.Entry:
    paths = glob.glob(BOOT + "/loader/entries/*.conf")
    bls = {os.path.basename(path)[: -len(".conf")]: files.read_value(path) for path in paths}
    return config.default_entry(files.read_value(_config_path()), _environment(), bls)


def _foreign_choice() -> List[str]:
    pending = _environment().get("next_entry")
    return [f"GRUB already has a one-shot choice pending: {pending}"] if pending and pending != config.ENTRY_ID else []


def _set_next_entry(value: Optional[str]) -> None:
    """What grub-reboot does, without its slow probing of every disk."""
    if _environment().get("next_entry") != value:
        change = ["unset", "next_entry"] if value is None else ["set", "next_entry=" + value]
        block = _beside_config("grubenv")
        run([_editenv() or "grub-editenv", block, *change])
        with open(block) as written:
            os.fsync(written.fileno())


def _editenv() -> Optional[str]:
    return which("grub-editenv") or which("grub2-editenv")


def _write_custom(entry: Optional[str], mode: int) -> None:
    path = _beside_config("custom.cfg")
    old = files.read(path) or ""
    new = config.with_entry(old, entry)
    if new != old:
        files.write(path, new, mode)


def _mode(path: str) -> Optional[int]:
    return os.stat(path).st_mode & 0o777 if os.path.exists(path) else None


def _unwritable_for_grub(folder: str) -> str:
    kind, number = run(["findmnt", "-nro", "FSTYPE,MAJ:MIN", "--target", folder]).split()[-2:]
    if kind in ("btrfs", "zfs"):
        return kind
    device = os.path.realpath("/sys/dev/block/" + number)
    if re.search(r"/md\d", device):
        return "software RAID"
    mapping = files.read_value(device + "/dm/uuid")
    return "LVM" if mapping.startswith("LVM") else "an encrypted device" if mapping.startswith("CRYPT") else ""
