import pytest
from support.faults import DEFAULT, NOPTI, Victim, campaign


@pytest.mark.slow
def test_the_guest_keeps_its_disk_until_a_fresh_start(lab, guest):
    assert guest.ssh("cat /sys/devices/system/cpu/vulnerabilities/meltdown") == "Mitigation: PTI"
    assert guest.ssh("cat /sys/devices/system/cpu/smt/active") == "1"
    assert guest.ssh("systemctl is-system-running --wait") == "running"
    assert guest.ssh("pg_lsclusters --no-header") == ""
    assert "GenuineIntel.bin" in guest.ssh("lsinitramfs /boot/initrd.img-*")
    guest.ssh("cp /boot/grub/grub.cfg /root/before && update-grub && cmp /boot/grub/grub.cfg /root/before")

    lab.run("lab_down")
    assert not guest.running()
    lab.run("lab_up")
    guest.ssh("test -e /root/before")
    assert guest.boots() == 2

    lab.run("lab_up", lab_fresh=True)
    guest.ssh("test ! -e /root/before")


@pytest.mark.slow
def test_a_campaign_under_uefi_with_a_separate_boot_and_an_lvm_root(lab):
    guest = lab.add_guest("uefi")
    mounts = guest.ssh("test -d /sys/firmware/efi && findmnt -no SOURCE / && findmnt -no SOURCE /boot")
    assert mounts.split() == ["/dev/mapper/lab-root", "/dev/vda2"]
    victim = Victim(lab, guest)
    lab.run("full_matrix", **campaign(DEFAULT, NOPTI))

    victim.assert_restored_with_nothing_lost()
    assert lab.summary()["hosts"]["lab1"]["variants"]["nopti"]["changes"]["meltdown"][1] == "Vulnerable"
