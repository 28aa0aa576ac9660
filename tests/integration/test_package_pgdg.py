"""Installing from the PostgreSQL project's repository, with real apt and dnf on repositories and systems made here.

The repositories are stand-ins, laid out like the project's. Nothing outside the test's folder changes.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.packages import apt, pgdg, rpm
from ansible_collections.perflab.mitigations.plugins.module_utils.system import commands
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from support import rpms
from support.kernels import build_deb

pytestmark = rpms.needs_tools

MODULE = """\
document: modulemd
version: 2
data:
  name: postgresql
  stream: "10"
  version: 1
  context: a
  arch: noarch
  summary: x
  description: x
  license: {module: [x]}
  artifacts: {rpms: ["postgresql-server-2:2.1-1.el8.noarch"]}
---
document: modulemd-defaults
version: 1
data: {module: postgresql, stream: "10"}
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def deb_repository(folder, suite, packages):
    index = folder / "dists" / suite / "main" / f"binary-{commands.run(['dpkg', '--print-architecture']).strip()}"
    index.mkdir(parents=True)
    entries = []
    for name, version, control in packages:
        deb = build_deb(folder, name, version, control)
        path = Path(deb["file"])
        fields = commands.run(["dpkg-deb", "--field", str(path)])
        entries.append(f"{fields}Filename: {path.name}\nSize: {path.stat().st_size}\nSHA256: {deb['sha256']}\n")
    (index / "Packages").write_text("\n".join(entries))


@pytest.fixture
def debian(tmp_path, monkeypatch):
    """A system with its own libpq5, and the real helper, which names a local repository and runs the test's apt."""
    root = tmp_path / "root"
    for folder in ("etc/apt/sources.list.d", "etc/apt/apt.conf.d", "var/lib/dpkg", "var/cache/apt", "var/log/apt"):
        (root / folder).mkdir(parents=True)
    (root / "var/lib/dpkg/status").touch()
    (tmp_path / "apt.conf").write_text(
        f'Dir "{root}"; Dir::State::status "{root}/var/lib/dpkg/status"; APT::Sandbox::User root;\n'
        f'DPkg::Options {{ "--root={root}"; "--log=/dev/null"; }};\n'
    )
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    monkeypatch.setenv("DPKG_ADMINDIR", str(root / "var/lib/dpkg"))
    monkeypatch.setenv("HOST", "unused")
    monkeypatch.setattr(pgdg, "_APT_SOURCES", str(root / "etc/apt/sources.list.d"))

    deb_repository(tmp_path / "distribution", "stable", [("libpq5", "15", ""), ("libicu", "72", "")])
    project = [("postgresql-17", "17.1", "Depends: libpq5, libicu\n"), ("libpq5", "17.1", "")]
    deb_repository(tmp_path / "project", "stable-pgdg", project)
    (root / "etc/apt/sources.list.d/own.list").write_text(
        f"deb [trusted=yes] file:{tmp_path}/distribution stable main\n"
    )
    commands.run(["apt-get", "update"])
    commands.run(["apt-get", "install", "--yes", "libpq5"])

    script = Path(pgdg._APT_HELPER).read_text().replace("/etc/apt", f"{root}/etc/apt")
    script = re.sub(r"(?m)^URIs: .*", f"URIs: file:{tmp_path}/project\nTrusted: yes", script)
    (tmp_path / "helper").write_text(script.replace("Suites: $CODENAME", "Suites: stable"))
    (tmp_path / "helper").chmod(0o755)
    monkeypatch.setattr(pgdg, "_APT_HELPER", str(tmp_path / "helper"))
    return root


def test_apts_next_upgrade_takes_nothing_from_the_project(debian):
    before = contents(debian / "etc")
    with pytest.raises(HostError, match="postgresql-99"):
        pgdg.install_debs(["postgresql-99"])
    assert contents(debian / "etc") == before

    pgdg.install_debs(["postgresql-17", "libpq5"])
    assert contents(debian / "etc") == before
    commands.run(["apt-get", "upgrade", "--yes"])
    assert apt.Apt().installed() == {"postgresql-17": "17.1", "libpq5": "15", "libicu": "72"}


def test_an_apt_source_that_the_host_had_is_used_and_stays(debian, tmp_path):
    (debian / "etc/apt/sources.list.d/pgdg.list").write_text(
        f"deb [trusted=yes] file:{tmp_path}/project stable-pgdg main\n"
    )
    (tmp_path / "helper").unlink()
    before = contents(debian / "etc")
    pgdg.install_debs(["postgresql-17"])
    assert "postgresql-17" in apt.Apt().installed()
    assert contents(debian / "etc") == before


def test_taking_away_what_a_pin_added_keeps_its_settings(debian, tmp_path, monkeypatch):
    dpkg = f'#!/bin/sh\nexec {shutil.which("dpkg")} --root={debian} --log=/dev/null "$@"\n'
    (tmp_path / "dpkg").write_text(dpkg)
    (tmp_path / "dpkg").chmod(0o755)
    monkeypatch.setattr(commands, "PATH", f"{tmp_path}{os.pathsep}{commands.PATH}")
    manager = apt.Apt()
    manager.install([build_deb(tmp_path, "database", "1", conffile="database.conf")["file"]], shielded=False)
    (debian / "database.conf").write_text("the user's")
    manager.put_back([], ["database"], shielded=False)
    assert "database" not in manager.installed()
    assert (debian / "database.conf").read_text() == "the user's"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """EL8's repository with its module, the project's, and the package that defines the project's."""
    folder = tmp_path_factory.mktemp("pgdg")
    signer = rpms.Builder(folder)
    definition = (
        f"[pgdg17]\nname=x\nbaseurl=file://{folder}/project\ngpgcheck=1\ngpgkey=file:///etc/pki/rpm-gpg/PGDG\n".encode()
    )
    packaged = {"/etc/yum.repos.d/pgdg.repo": definition, "/etc/pki/rpm-gpg/PGDG": signer.key.read_bytes()}
    packages = {
        "distribution": signer.build("postgresql-server", "1.el8", "ModularityLabel: postgresql:10:1:a"),
        "project": signer.build("postgresql17-server", "1PGDG", "Provides: postgresql-server"),
        "definition": signer.build("pgdg-redhat-repo", "1", files=packaged),
    }
    signer.sign(*packages.values())
    for name, package in packages.items():
        (folder / name).mkdir()
        shutil.copy(package, folder / name / "package.rpm")
    (folder / "distribution/modules.yaml").write_text(MODULE)
    for name in ("distribution", "project"):
        subprocess.run(["createrepo_c", folder / name], check=True, capture_output=True)
    return folder


@pytest.fixture
def el8(published, tmp_path, monkeypatch):
    root = tmp_path / "root"
    (root / "etc/yum.repos.d").mkdir(parents=True)
    (root / "etc/yum.repos.d/own.repo").write_text(f"[appstream]\nname=x\nbaseurl=file://{published}/distribution\n")
    (root / "etc/dnf").mkdir()
    (root / "etc/dnf/dnf.conf").write_text("[main]\nmodule_platform_id=platform:el8\n")
    for program, options in (("dnf", f"--installroot {root} --releasever 8 --noplugins"), ("rpm", f"--root {root}")):
        (tmp_path / program).write_text(f'#!/bin/sh\nexec {shutil.which(program)} {options} "$@"\n')
        (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(commands, "PATH", f"{tmp_path}{os.pathsep}{commands.PATH}")
    monkeypatch.setattr(pgdg, "_RPM_SOURCES", [str(root / "etc/yum.repos.d")])
    return root


def test_dnfs_repositories_and_modules_stay_as_they_were(el8, published):
    before = contents(el8 / "etc")
    given = {"repository": f"file://{published}/definition/package.rpm", "key": str(published / "key")}
    with pytest.raises(HostError, match=r"bench_postgresql\.repository cannot be read"):
        pgdg.install_rpms(["postgresql17-server"], "/no/such.rpm", "")
    with pytest.raises(HostError, match="not signed with a key that rpm trusts"):
        pgdg.install_rpms(["postgresql17-server"], given["repository"], "")
    with pytest.raises(HostError, match="postgresql99-server"):
        pgdg.install_rpms(["postgresql99-server"], **given)

    pgdg.install_rpms(["postgresql17-server"], **given)
    assert set(rpm.Rpm().installed()) == {"postgresql17-server", "gpg-pubkey"}
    assert contents(el8 / "etc") == before


def test_a_mirror_that_the_host_had_is_seen_through_the_module(el8, published):
    (el8 / "etc/yum.repos.d/mirror.repo").write_text(f"[mirror]\nname=x\nbaseurl=file://{published}/project\n")
    before = contents(el8 / "etc")
    with pytest.raises(HostError, match="modular filtering"):
        commands.run(["sh", "-c", "dnf --assumeyes install postgresql17-server 2>&1"])

    pgdg.install_rpms(["postgresql17-server"], "/not/needed.rpm", "")
    assert "postgresql17-server" in rpm.Rpm().installed()
    assert contents(el8 / "etc") == before
