"""Packages of a stand-in for ArangoDB. Its numbers say nothing about the real one."""

import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def build(folder, version="3.6.16", kind="tar.gz"):
    """A package laid out as ArangoDB's own, as the keys of bench_arangodb."""
    root = Path(folder) / f"arangodb3-linux-{version}"
    share = root / "usr/share/arangodb3"
    (share / "js").mkdir(parents=True)
    (share / "icudtl.dat").touch()
    (share / "VERSION").write_text(version)
    shutil.copy(HERE / "program_options.py", share)
    for program in ("sbin/arangod", "bin/arangobench"):
        path = root / "usr" / program
        path.parent.mkdir()
        shutil.copy(HERE / f"{path.name}.py", path)
        path.chmod(0o755)
    package = {"deb": _deb, "rpm": _rpm, "tar.gz": _tarball}[kind](root, version)
    shutil.rmtree(root)
    return {"file": str(package), "sha256": hashlib.sha256(package.read_bytes()).hexdigest()}


def _tarball(root, version):
    package = root.parent / f"arangodb3-linux-{version}.tar.gz"
    with tarfile.open(package, "w:gz") as archive:
        archive.add(root, root.name)
    return package


def _deb(root, version):
    package = root.parent / f"arangodb3_{version}-1_amd64.deb"
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(
        f"Package: arangodb3\nVersion: {version}-1\nArchitecture: all\nMaintainer: none\nDescription: a test double\n"
    )
    subprocess.run(["dpkg-deb", "--build", root, package], check=True, capture_output=True)
    return package


def _rpm(root, version):
    spec = root.parent / "arangodb3.spec"
    spec.write_text(
        f"Name: arangodb3\nVersion: {version}\nRelease: 1.0\nBuildArch: noarch\nLicense: none\nSummary: a test double\n"
        f"AutoReqProv: no\n%description\n%install\ncp -a '{root}/usr' %buildroot/\n%files\n/usr/*/*\n"
    )
    with tempfile.TemporaryDirectory() as top:
        subprocess.run(["rpmbuild", "-bb", f"--define=_topdir {top}", spec], check=True, capture_output=True)
        return Path(shutil.copy(next(Path(top).glob("RPMS/*/*.rpm")), root.parent))
