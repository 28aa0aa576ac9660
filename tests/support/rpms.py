"""Real RPM packages, signed with a key made for the test."""

import os
import shutil
import subprocess

import pytest

TOOLS = ("dnf", "rpmbuild", "rpmsign", "createrepo_c", "gpg", "cpio")
needs_tools = pytest.mark.skipif(
    os.geteuid() != 0 or not all(map(shutil.which, TOOLS)), reason=f"dnf needs root, and the test {', '.join(TOOLS)}"
)


class Builder:
    def __init__(self, folder):
        self.folder = folder
        self.key = folder / "key"
        (folder / ".rpmmacros").write_text(f"%_gpg_name test\n%__gpg {shutil.which('gpg')}\n%_dbpath {folder}/db\n")
        self.run("gpg", "--batch", "--passphrase", "", "--quick-generate-key", "test", "rsa2048")
        self.key.write_bytes(self.run("gpg", "--export", "--armor"))

    def run(self, *argv):
        return subprocess.run(argv, env=os.environ | {"HOME": str(self.folder)}, check=True, capture_output=True).stdout

    def build(self, name, release, header="", files=None):
        """Version 2.1 of a package. `files` maps each path to its bytes."""
        installs = ""
        for number, (path, content) in enumerate((files or {}).items()):
            (self.folder / f"payload{number}").write_bytes(content)
            installs += f"install -D -m 644 {self.folder}/payload{number} %{{buildroot}}{path}\n"
        (self.folder / "spec").write_text(
            f"Name: {name}\nEpoch: 2\nVersion: 2.1\nRelease: {release}\nSummary: x\nLicense: x\nBuildArch: noarch\n"
            f"{header}\n%description\n%install\n{installs}%files\n" + "".join(f"{path}\n" for path in files or {})
        )
        self.run("rpmbuild", "-bb", self.folder / "spec")
        return self.folder / "rpmbuild" / "RPMS" / "noarch" / f"{name}-2.1-{release}.noarch.rpm"

    def sign(self, *packages):
        self.run("rpmsign", "--addsign", *packages)
        self.run("gpgconf", "--kill", "gpg-agent")
