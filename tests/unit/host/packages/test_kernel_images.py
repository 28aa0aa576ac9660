"""Unpacking and removing a kernel, with /boot and /lib/modules in a temporary folder."""

from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import apt, changes, kernel_images
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import record as package_record

RELEASE = "6.1.0-9-amd64"


def write(path, text="theirs"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def listing(root):
    return sorted((str(path.relative_to(root)), path.is_file() and path.read_text()) for path in root.rglob("*"))


class Host(apt.Apt):
    def __init__(self, root):
        self.root = root
        self.modules = root / "modules" / RELEASE
        self.packages = {}

    def installed(self):
        return self.packages

    def marks(self):
        return {}

    def kernels(self):
        return {RELEASE: ["image"]}

    def download(self, wanted, folder):
        write(Path(folder, wanted))

    def unpack(self, path, folder):
        for name in (f"boot/vmlinuz-{RELEASE}", f"boot/config-{RELEASE}", f"modules/{RELEASE}/kernel/a.ko"):
            write(Path(f"{folder}{self.root}", name), "ours")

    def build_initramfs(self, release, path):
        write(Path(path), "ours")

    def run(self, argv, shielded=False):
        write(self.modules / "modules.dep", "ours")


@pytest.fixture
def host(tmp_path, monkeypatch):
    root = tmp_path / "root"
    for folder in ("boot", "modules"):
        (root / folder).mkdir(parents=True)
    for name in ("FOLDER", "INSTALLED_IMAGE", "_CONFIG", "_MODULES", "_MODULES_ASIDE"):
        monkeypatch.setattr(kernel_images, name, f"{root}{getattr(kernel_images, name).removeprefix('/lib')}")
    monkeypatch.setattr(package_record, "_BOOT_FILES", ())
    return Host(root)


@pytest.fixture
def record(host, tmp_path):
    return package_record.Record(str(tmp_path / "record"), host)


@pytest.mark.parametrize("marked", [True, False], ids=["today", "release 0.1.0"])
@pytest.mark.parametrize("had_modules", [False, True])
def test_removing_gives_back_what_was_there(host, record, marked, had_modules):
    if had_modules:
        write(host.modules / "updates/dkms/own.ko")
        write(host.modules / "modules.dep")
    before = listing(host.root)
    kernel_images.provide(record, RELEASE)
    write(Path(kernel_images.FOLDER, "microcode-0123456789ab.cpio"))
    assert (host.modules / "kernel/a.ko").exists()
    if not marked:
        del record.data["kernels"][RELEASE]["marked"]
        (host.modules / ".perflab").unlink()
    for _ in range(2):
        kernel_images.remove_all(record)
        assert listing(host.root) == before


def test_what_others_added_to_our_folders_stays(host, record):
    kernel_images.provide(record, RELEASE)
    theirs = [host.modules / "updates/dkms/own.ko", Path(kernel_images.FOLDER, "vmlinuz-6.9.0-custom")]
    for path in theirs:
        write(path)
    kernel_images.remove_all(record)
    assert {path for path in host.root.rglob("*") if path.is_file()} == set(theirs)


def test_a_folder_that_someone_made_anew_is_not_ours(host, record):
    kernel_images.provide(record, RELEASE)
    host.modules.rename(host.root / "elsewhere")
    write(host.modules / "kernel/a.ko")
    kernel_images.remove_all(record)
    assert (host.modules / "kernel/a.ko").read_text() == "theirs"


@pytest.mark.parametrize("part", ["image", "modules"])
def test_a_kernel_installed_since_keeps_its_modules_and_gets_back_the_hosts_own(host, record, part):
    write(host.modules / "updates/dkms/own.ko")
    write(host.modules / "modules.dep", "outdated")
    kernel_images.provide(record, RELEASE)
    host.packages[f"linux-{part}-{RELEASE}"] = "1"
    if part == "image":
        write(host.root / f"boot/vmlinuz-{RELEASE}")
    write(host.modules / "modules.dep")
    kernel_images.remove_all(record)
    assert {name: text for name, text in listing(host.root / "modules") if text} == {
        f"{RELEASE}/kernel/a.ko": "ours",
        f"{RELEASE}/modules.dep": "theirs",
        f"{RELEASE}/updates/dkms/own.ko": "theirs",
    }


def test_undoing_a_standing_pin_leaves_a_campaigns_boot_files(host, tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "package_manager", lambda: host)
    monkeypatch.setattr(host, "marks", lambda: {"held": []})
    archive = Path(kernel_images.FOLDER, "microcode-0123456789ab.cpio")
    write(archive)
    for folder, alone in (("pins", True), ("packages", False)):
        assert archive.exists()
        package_record.Record(str(tmp_path / folder), host)
        assert changes.restore(str(tmp_path), alone) == "[]"
        assert not (tmp_path / folder).exists()
    assert not archive.exists()


def test_without_a_record_only_the_packages_that_were_brought_are_removed(host, tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "package_manager", lambda: host)
    pins = {"a": {"file": "a.deb", "url": "", "sha256": "a" * 64}, "b": {"url": "https://b/", "sha256": "b" * 64}}
    missing = changes.missing_sources(str(tmp_path), [], pins, alone=True)
    assert {kind: [each["sha256"][0] for each in sources] for kind, sources in missing.items()} == {
        "file": ["a"],
        "url": ["b"],
    }
    write(Path(missing["file"][0]["dest"]))
    write(tmp_path / "pins/notes.txt")
    changes.restore(str(tmp_path), alone=True)
    assert [path.name for path in (tmp_path / "pins").iterdir()] == ["notes.txt"]
