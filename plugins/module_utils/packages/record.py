"""The host as it was before we touched its packages, with the files that put it back."""

import glob
import json
import os
import shutil
import tempfile
from typing import Any, Dict, List

from ..system import files
from ..system.commands import HostError
from ..system.versions import choose
from .manager import Package, PackageManager

DRAFT = ".perflab-draft"
_BOOT_FILES = ("/boot/vmlinuz-*", "/boot/initr*", "/boot/grub*/grub.cfg", "/boot/loader/entries/*")


class Record:
    """Opening it records the host in the folder, unless that was done before."""

    def __init__(self, folder: str, manager: PackageManager) -> None:
        self.folder = folder
        self.manager = manager
        self.data: Dict[str, Any] = files.read_json(self.path(folder))
        if not self.data:
            installed = manager.installed()
            self.data = {
                "boot": boot_digests(),
                "marks": manager.marks(),
                "microcode": {name: installed.get(name) for name in manager.microcode_packages},
                "originals": {},  # each package that we change, with its version or None
                "pinned": [],
                "kernels": {},
            }
            self.save()

    @staticmethod
    def path(folder: str) -> str:
        return os.path.join(folder, "record.json")

    def save(self) -> None:
        files.write(self.path(self.folder), json.dumps(self.data, indent=1))

    def package_file(self, name: str, wanted: Any) -> str:
        """The file of a package given by version or by source."""
        if isinstance(wanted, dict):
            path = self.source_file(wanted)
            found = self.manager.identify(path).name
            if found != name:
                raise HostError(f"{wanted.get('file') or wanted['url']} holds the package {found}, not {name}.")
            return path
        path = self._download_path(self.manager.spec(Package(name, wanted)))
        if not os.path.exists(path):
            version = choose(name, wanted, self.manager.available([name])[name])
            self._download(self.manager.spec(Package(name, version)), path)
        return path

    def downloaded(self, wanted: str) -> str:
        path = self._download_path(wanted)
        if not os.path.exists(path):
            self._download(wanted, path)
        return path

    def source_file(self, source: Dict[str, str]) -> str:
        path = source_path(self.folder, source, self.manager)
        if files.sha256(path) != source["sha256"].lower():
            raise HostError(f"{source.get('file') or source['url']} does not have the sha256 {source['sha256']}.")
        return path

    def differences(self) -> List[str]:
        """How the packages and their marks differ from the record. What others installed since is no difference."""
        installed, marks = self.manager.installed(), self.manager.marks()
        found = [
            f"The package {name} is {installed.get(name, 'absent')}, and was {version or 'absent'}."
            for name, version in sorted({**self.data["microcode"], **self.data["originals"]}.items())
            if installed.get(name) != version
        ]
        held, was_held = set(marks["held"]), set(self.data["marks"]["held"])
        found += [f"The package {name} is held, and was not." for name in sorted(held - was_held)]
        return found + [f"The package {name} is no longer held." for name in sorted(was_held - held)]

    def _download_path(self, wanted: str) -> str:
        return os.path.join(self.folder, wanted.replace(":", "%3a").replace("=", "_") + self.manager.suffix)

    def _download(self, wanted: str, path: str) -> None:
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            self.manager.download(wanted, scratch)
            saved = os.listdir(scratch)
            if len(saved) != 1:
                raise HostError(f"Downloading {wanted} gave {len(saved)} files instead of one.")
            copy_whole(os.path.join(scratch, saved[0]), path)


def source_path(folder: str, source: Dict[str, str], manager: PackageManager) -> str:
    """Where the role puts a package that was given as a file or URL."""
    return os.path.join(folder, source["sha256"].lower() + manager.suffix)


def boot_digests() -> Dict[str, str]:
    # kdump rebuilds its own initramfs whenever it likes.
    paths = [path for pattern in _BOOT_FILES for path in glob.glob(pattern) if "kdump" not in path]
    return {path: files.sha256(path) for path in paths if os.path.isfile(path) and not os.path.islink(path)}


def copy_whole(source: str, target: str) -> None:
    """After a power cut the target is as it was, or complete."""
    draft = os.path.join(os.path.dirname(target), DRAFT)
    try:
        shutil.copy(source, draft)
        os.sync()
        os.replace(draft, target)
    finally:
        files.remove(draft)
