"""The role packages, used alone."""

import subprocess
from pathlib import Path

import pytest
from support.kernels import build_deb, microcode_versions, packages_and_boot, role
from support.lab import wait_for
from support.molecule import run_scenario

pytestmark = pytest.mark.slow
RESTORE = role("packages", packages_state="restored")


def served(guest, source):
    """The same package, as a URL on the guest's loopback."""
    path = Path(source["file"])
    subprocess.run([*guest.ssh_command, f"cat >/srv/{path.name}"], input=path.read_bytes(), check=True)
    guest.ssh("systemd-run python3 -m http.server --bind 127.0.0.1 --directory /srv 8000")
    wait_for(lambda: guest.attempt("bash -c ': </dev/tcp/127.0.0.1/8000'").returncode == 0)
    return {"url": f"http://127.0.0.1:8000/{path.name}", "sha256": source["sha256"]}


def test_the_molecule_scenario():
    run_scenario("packages")


def test_pins_from_the_mirror_a_file_and_a_url_are_held_and_undone(lab, guest, tmp_path):
    before = packages_and_boot(guest)
    initramfs = guest.ssh("sha256sum /boot/initrd.img-*")
    old, _ = microcode_versions(guest)
    pins = {
        "intel-microcode": old,
        "probe": build_deb(tmp_path, "probe", "1", "Depends: ed\n"),
        "remote": served(guest, build_deb(tmp_path, "remote", "1")),
    }
    pin = role("packages", packages_pins=pins)

    lab.run_tasks([pin])
    assert (
        guest.ssh("dpkg-query --show --showformat '${Status} ${Version}' intel-microcode") == f"hold ok installed {old}"
    )
    assert guest.ssh("apt-mark showhold; command -v ed").split() == [*pins, "/usr/bin/ed"]
    assert guest.ssh("sha256sum /boot/initrd.img-*") != initramfs
    assert "changed=0" in lab.run_tasks([pin, role("packages", "restore")])

    guest.ssh("mv /etc/resolv.conf /etc/resolv.conf.away")
    lab.run_tasks([RESTORE])
    assert packages_and_boot(guest) == before
    assert "changed=0" in lab.run_tasks([RESTORE])


def test_bad_pins_are_refused_and_change_nothing(lab, guest, tmp_path):
    before = packages_and_boot(guest)
    old, installed = microcode_versions(guest)

    output = lab.run_tasks([role("packages", packages_pins={"intel-microcode": "3.19990101.1"})], succeeds=False)
    assert "packages_pins.intel-microcode" in output
    assert f"These exist: {old}, {installed}." in output

    rival = build_deb(tmp_path, "rival", "1", "Conflicts: rsync\n")
    assert "would remove rsync" in lab.run_tasks([role("packages", packages_pins={"rival": rival})], succeeds=False)

    swapped = served(guest, build_deb(tmp_path, "swapped", "1")) | {"sha256": "a" * 64}
    assert "did not match" in lab.run_tasks([role("packages", packages_pins={"swapped": swapped})], succeeds=False)
    assert packages_and_boot(guest) == before
