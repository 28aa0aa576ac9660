"""The role packages, used alone."""

import pytest
from support.kernels import build_deb, microcode_versions, packages_and_boot, role
from support.molecule import run_scenario

pytestmark = pytest.mark.slow
RESTORE = role("packages", packages_state="restored")


def test_the_molecule_scenario():
    run_scenario("packages")


def test_pins_from_the_mirror_and_from_a_file_are_held_and_undone(lab, guest, tmp_path):
    before = packages_and_boot(guest)
    initramfs = guest.ssh("sha256sum /boot/initrd.img-*")
    old, _ = microcode_versions(guest)
    pin = role(
        "packages", packages_pins={"intel-microcode": old, "probe": build_deb(tmp_path, "probe", "1", "Depends: ed\n")}
    )

    lab.run_tasks([pin])
    assert (
        guest.ssh("dpkg-query --show --showformat '${Status} ${Version}' intel-microcode") == f"hold ok installed {old}"
    )
    assert guest.ssh("apt-mark showhold; command -v ed").split() == ["intel-microcode", "probe", "/usr/bin/ed"]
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
    assert packages_and_boot(guest) == before
