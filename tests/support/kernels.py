"""What the guest tests of kernels, pins and tuning share."""

import hashlib
import struct
import subprocess

ONE_SHORT_ROUND = {
    "bench_runs": 1,
    "bench_min_rounds": 1,
    "bench_max_rounds": 1,
    "bench_workloads": [
        {
            "name": "read_only",
            "tool": "pgbench",
            "mode": "select-only",
            "scale": 1,
            "clients": 1,
            "seconds": 2,
            "warmup_seconds": 0,
        }
    ],
}


def role(name, entry="main", **variables):
    return {
        "ansible.builtin.include_role": {"name": f"perflab.mitigations.{name}", "tasks_from": entry},
        "vars": variables,
    }


def seen(guest, script):
    """A script's output, or None if it failed or the guest was rebooting."""
    result = guest.attempt(script)
    return result.stdout if result.returncode == 0 else None


def packages_and_boot(guest):
    """Everything that a restore must give back, read without the collection's own code."""
    return guest.ssh(
        "dpkg-query --show; dpkg --get-selections | grep -v 'install$'; apt-mark showauto; ls -A /lib/modules /boot;"
        "find /boot -type f -exec sha256sum {} + | sort"
    ).splitlines()


def microcode_versions(guest):
    """The oldest intel-microcode in the guest's lists, and the installed one."""
    oldest = guest.ssh("apt-cache madison intel-microcode | tail -n 1").split("|")[1].strip()
    installed = guest.ssh("dpkg-query --show --showformat '${Version}' intel-microcode")
    assert oldest != installed, "the mirror has only one intel-microcode"
    return oldest, installed


def build_deb(folder, name, version, control="", conffile=None):
    """A package source, as a user would give it."""
    root = folder / f"{name}-{version}"
    (root / "DEBIAN").mkdir(parents=True)
    fields = f"Package: {name}\nVersion: {version}\nArchitecture: all\nMaintainer: test\nDescription: test\n{control}"
    (root / "DEBIAN" / "control").write_text(fields)
    if conffile:
        (root / conffile).write_text("packaged")
        (root / "DEBIAN" / "conffiles").write_text(f"/{conffile}\n")
    path = folder / f"{name}_{version}_all.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "--build", root, path], check=True, capture_output=True)
    return {"file": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def intel_update(signature, revision, platforms=0x32, also=None):
    extension = struct.pack("<I16x3I", 1, also, platforms, 0) if also else b""
    header = struct.pack("<4I8x3I12x", 1, revision, 0x11122019, signature, platforms, 16, 64 + len(extension))
    return header + bytes(16) + extension
