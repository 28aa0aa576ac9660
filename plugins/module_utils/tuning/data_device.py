"""The filesystem for a campaign's data, on a device that holds nothing else."""

import json
import os
import re
import stat
import uuid
from typing import Any, Dict, List, Optional

from ..system import commands, files
from ..system.commands import HostError
from ..system.versions import version_key

# Partition tables, RAID, LVM and filesystems all start, or keep a copy, this close to one end of a device.
_EDGE_BYTES = 2**20
_MKFS = {"xfs": ["mkfs.xfs", "-q", "-f", "-m", "uuid={}"], "ext4": ["mkfs.ext4", "-q", "-F", "-U", "{}"]}
# Left to itself, ext4 would write its tables in the background during the first trials.
_MKFS["ext4"] += ["-E", "lazy_itable_init=0,lazy_journal_init=0"]


def problem(home: str, device: str, filesystem: str) -> Optional[str]:
    """Why the device cannot be used."""
    if not os.path.exists(device) or not stat.S_ISBLK(os.stat(device).st_mode):
        return f"{device} is not a block device."
    if not commands.which(f"mkfs.{filesystem}"):
        return f"mkfs.{filesystem} is missing. Install it first: its package may rebuild the default initramfs."
    if _is_ours(home, device):
        return None
    found = _signature(device)
    if found:
        kind = f"a {found['PTTYPE']} partition table" if "PTTYPE" in found else found.get("TYPE", "a signature")
        return f"{device} holds {kind}, and only an empty device is formatted."
    try:
        with open(os.open(device, os.O_RDONLY | os.O_EXCL), "rb") as raw:
            edges = raw.read(_EDGE_BYTES)
            raw.seek(max(0, size(device) - _EDGE_BYTES))
            edges += raw.read()
    except OSError as error:
        return f"{device} is in use or unreadable: {error.strerror}."
    if edges.strip(b"\0"):
        return f"{device} holds data in its first or last megabyte, and only an empty device is formatted."
    return None


def size(device: str) -> int:
    with open(device, "rb") as raw:
        return raw.seek(0, os.SEEK_END)


def usable_options(filesystem: str, options: List[str], release: str) -> List[str]:
    """XFS has refused nobarrier since Linux 4.19, and in Red Hat's 4.18."""
    refused = filesystem == "xfs" and (version_key(release) >= version_key("4.19") or ".el8" in release)
    return [option for option in options if not (refused and option == "nobarrier")]


def make(home: str, device: str, filesystem: str, options: List[str], folder: str) -> bool:
    """Formats the device unless it has our filesystem of that type. Returns whether it did."""
    refusal = problem(home, device, filesystem)
    if refusal:
        raise HostError(refusal)
    keep = _is_ours(home, device) and _signature(device).get("TYPE") == filesystem
    record = {
        "uuid": _signature(device)["UUID"] if keep else str(uuid.uuid4()),
        "filesystem": filesystem,
        # Chosen once, so that all variants mount alike whatever their kernel.
        "options": usable_options(filesystem, options, os.uname().release),
        "folder": folder,
    }
    # An earlier campaign's filesystem on another device stays ours.
    records = [other for other in _records(home) if other["uuid"] != record["uuid"]]
    files.write(_record_path(home), json.dumps([*records, record]))
    if not keep:
        commands.run([*(word.format(record["uuid"]) for word in _MKFS[filesystem]), device], timeout=3600)
    return not keep


def mount_needed(home: str) -> Optional[Dict[str, str]]:
    """The arguments for ansible.posix.mount, unless it is mounted. A device's name may change at each boot."""
    records = _records(home)
    if not records:
        raise HostError("the data filesystem has not been made yet: run the role's main entry point first.")
    record = records[-1]
    if _is_mounted(record):
        return None
    if os.path.ismount(record["folder"]):
        raise HostError(f"something else is mounted on {record['folder']}.")
    options = ",".join(record["options"]) or "defaults"
    return {"src": f"UUID={record['uuid']}", "path": record["folder"], "fstype": record["filesystem"], "opts": options}


def mounted_folders(home: str) -> List[str]:
    return [record["folder"] for record in _records(home) if _is_mounted(record)]


def wipe(home: str) -> bool:
    """Leaves each device that still has a filesystem of ours empty."""
    devices = [device for device in map(_device, _records(home)) if device and _is_ours(home, device)]
    for device in devices:
        commands.run(["wipefs", "--all", device])
        with open(os.open(device, os.O_WRONLY | os.O_EXCL), "wb") as raw:
            for offset in (0, size(device) - _EDGE_BYTES):
                raw.seek(offset)
                raw.write(bytes(_EDGE_BYTES))
            raw.flush()
            os.fsync(raw.fileno())
    files.remove(_record_path(home))
    return bool(devices)


def _is_ours(home: str, device: str) -> bool:
    """A partition table that someone has since written may leave our filesystem's signature in place."""
    found = _signature(device)
    return "PTTYPE" not in found and found.get("UUID") in [record["uuid"] for record in _records(home)]


def _is_mounted(record: Dict[str, Any]) -> bool:
    if not os.path.ismount(record["folder"]):
        return False
    device = _device(record)
    return device is not None and os.stat(device).st_rdev == os.stat(record["folder"]).st_dev


def _device(record: Dict[str, Any]) -> Optional[str]:
    search = ["blkid", "-c", os.devnull, "-l", "-o", "device", "-t", f"UUID={record['uuid']}"]
    return commands.run(search, check=False).strip() or None


def _signature(device: str) -> Dict[str, str]:
    probed = commands.run(["blkid", "-p", "-o", "export", device], check=False)
    return dict(re.findall(r"^(TYPE|PTTYPE|UUID)=(.*)$", probed, re.MULTILINE))


def _records(home: str) -> List[Dict[str, Any]]:
    """The filesystems that we made; the last is the one in use."""
    return files.read_json(_record_path(home)) or []


def _record_path(home: str) -> str:
    return os.path.join(home, "data_filesystems.json")
