"""The Red Hat backend against real rpm and dnf, with a database, a repository and packages made here.

This is no Red Hat host: dracut, the real kernel and microcode packages and their scripts are not part of it.
"""

import json
import platform
import shutil

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import changes as packages
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import microcode
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import record as package_record
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import rpm as package_rpm
from ansible_collections.perflab.mitigations.plugins.module_utils.packages.resolve import Resolver
from ansible_collections.perflab.mitigations.plugins.module_utils.system import commands
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from support import rpms
from support.kernels import intel_update

pytestmark = rpms.needs_tools
HASWELL = microcode.Cpu(microcode.INTEL, 0x306C3, 0x02)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpm")
    builder = rpms.Builder(folder)

    def build(name, release, header="", revision=1):
        """Its files lie inside the folder, so installing it changes nothing outside."""
        path = folder / "files" / name / "intel-ucode" / "06-3c-03"
        return builder.build(name, release, header, {path: intel_update(0x306C3, revision)})

    builder.sign(
        build("microcode_ctl", "22.2.el9", revision=0x22),
        build("microcode_ctl", "73.el9", revision=0x28),
        build("rival", "1.el9", "Obsoletes: microcode_ctl"),
        build("needy", "1.el9", "Requires: absent"),
        build("extra", "1.el9"),
        build("kernel-core", "5.el9"),
        build("kernel-modules", "5.el9"),
    )
    build("unsigned", "1.el9")
    builder.run("createrepo_c", folder / "rpmbuild" / "RPMS")
    return folder


@pytest.fixture
def manager(repository, tmp_path, monkeypatch):
    (tmp_path / ".rpmmacros").write_text(f"%_dbpath {tmp_path}/db\n")
    (tmp_path / "versionlock.conf").write_text(f"[main]\nenabled=1\nlocklist={tmp_path}/versionlock.list\n")
    (tmp_path / "versionlock.list").touch()
    folders = "".join(
        f"{key}={tmp_path}\n" for key in ("cachedir", "logdir", "persistdir", "pluginconfpath", "reposdir")
    )
    (tmp_path / "dnf.ini").write_text(f"[main]\n{folders}[test]\nbaseurl=file://{repository}/rpmbuild/RPMS\n")
    (tmp_path / "dnf").write_text(f'#!/bin/sh\nexec {shutil.which("dnf")} -c {tmp_path}/dnf.ini --releasever 9 "$@"\n')
    (tmp_path / "dnf").chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(commands, "PATH", f"{tmp_path}:{commands.PATH}")
    monkeypatch.setattr(package_rpm, "_PLUGINS", {"dnf": str(tmp_path)})
    monkeypatch.setattr(package_rpm, "_LOGS", [f"{tmp_path}/yum.log", f"{tmp_path}/dnf.rpm.log"])
    # With no boot files to protect, nothing is shielded, and so nothing is mounted on this machine.
    monkeypatch.setattr(package_record, "_BOOT_FILES", ())
    monkeypatch.setattr(packages, "package_manager", package_rpm.Rpm)
    monkeypatch.setattr(microcode, "this_cpu", lambda: HASWELL)
    commands.run(["rpm", "--import", str(repository / "key")])
    commands.run(["dnf", "--assumeyes", "--setopt=obsoletes=0", "install", "microcode_ctl-2.1-22.2.el9"])
    commands.run(["dnf", "--assumeyes", "--setopt=obsoletes=0", "install", "microcode_ctl-2.1-73.el9"])
    return package_rpm.Rpm()


def test_a_pin_is_installed_locked_and_undone(manager, tmp_path):
    manager.mark("held", ["microcode_ctl"], True)
    before = manager.installed(), manager._locks()
    pins = {"microcode_ctl": "2.1-22.2", "extra": "2.1-1.el9"}

    assert json.loads(packages.pin(str(tmp_path), pins)) == {"changed": True}
    assert manager.installed()["microcode_ctl"] == "2.1-22.2.el9"
    assert sorted(line for _, line in manager._locks()) == ["extra-2:2.1-1.el9.*", "microcode_ctl-2:2.1-22.2.el9.*"]
    assert json.loads(packages.pin(str(tmp_path), pins)) == {"changed": False}

    assert json.loads(packages.restore(str(tmp_path), alone=True)) == []
    assert (manager.installed(), manager._locks()) == before


def test_a_pin_that_is_unsafe_or_incomplete_is_refused(manager, tmp_path):
    before = manager.installed()
    for name, reason in [
        ("rival", "would remove microcode_ctl"),
        ("needy", "absent is needed"),
        ("unsigned", "not signed"),
    ]:
        with pytest.raises(HostError, match=reason):
            packages.pin(str(tmp_path), {name: "2.1-1"})
    assert manager.installed() == before


def test_previous_microcode_comes_from_dnfs_log_and_is_unpacked(manager, tmp_path):
    variant = {"name": "old", "cmdline": [], "kernel": None, "packages": {"microcode_ctl": "previous"}}
    resolved = Resolver(manager)._variant(variant)
    assert resolved["packages"] == {"microcode_ctl": "2.1-22.2.el9"}
    assert resolved["cmdline"] == ["systemd.mask=microcode.service"]

    blob = packages._pinned_microcode(package_record.Record(str(tmp_path), manager), resolved["packages"], HASWELL)
    assert microcode.describe(blob, HASWELL).startswith("revision 0x22 ")
    release = f"2.1-5.el9.{platform.machine()}"
    assert manager.kernels() == {release: [f"kernel-core-{release}", f"kernel-modules-{release}"]}
