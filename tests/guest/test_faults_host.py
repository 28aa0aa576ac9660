"""Something happens on the host during a run."""

import pytest
from support.faults import DEFAULT, NO_SMT, NOPTI, WORKLOAD, Victim, campaign

pytestmark = pytest.mark.slow

# A newer kernel's files, and the hook that its package runs.
KERNEL_UPGRADE = """cd /boot
cp vmlinuz-* vmlinuz-7.0.0-1-cloud-amd64
cp initrd.img-* initrd.img-7.0.0-1-cloud-amd64
update-grub
"""


def rejections(lab):
    runs = (run for trial in lab.trials() for run in trial["runs"].get("reads", []))
    return [run["rejected"] for run in runs if run["value"] is None]


def test_a_switch_flipped_in_a_run(lab, victim):
    victim.before_run(2, "echo on >/sys/devices/system/cpu/smt/control")
    lab.run("full_matrix", **campaign(DEFAULT, NO_SMT))

    victim.assert_restored_with_nothing_lost()
    assert victim.measured() == [(1, "default"), (1, "no_smt")]
    assert ['smt went from "off" to "on"' in failure for failure in victim.failures()] == [True]


def test_the_disk_fills(lab, victim):
    """It also holds the host's records and GRUB's files."""
    victim.before_run(2, "fallocate -l 8G /root/filler; cat /dev/zero >/root/rest")
    writes = WORKLOAD | {"mode": "tpcb-like"}
    output = lab.run("full_matrix", succeeds=False, **campaign(DEFAULT, NOPTI, bench_workloads=[writes]))

    victim.assert_restored_with_nothing_lost()
    assert victim.measured()[0] == (1, lab.trials()[0]["variant"])
    assert "No space left on device" in rejections(lab)[0]
    assert "No space left on device" in output.partition("FAILED")[2]


def test_a_kernel_upgrade(lab, victim):
    victim.before_run(1, KERNEL_UPGRADE)
    lab.run("full_matrix", succeeds=False, **campaign(DEFAULT, NOPTI))

    assert victim.runs() == 1
    assert ["vmlinuz-7.0.0-1-cloud-amd64" in failure for failure in victim.failures()] == [True, True]
    assert not lab.summary()["hosts"]["lab1"]["restored"]
    assert "perflab" not in victim.guest.ssh("cat /proc/cmdline /boot/grub/grubenv; ls /boot/grub /etc/systemd/system")


def test_one_of_two_hosts_dies_for_good(lab, victim):
    doomed = Victim(lab, lab.add_guest())
    playbook = lab.start("full_matrix", **campaign(DEFAULT, NO_SMT, bench_reboot_timeout=10, bench_grace_seconds=60))
    doomed.wait_for_run(playbook, 2)
    doomed.guest.cut_power()
    playbook.finish(succeeds=False)

    victim.assert_restored_with_nothing_lost()
    assert sorted(victim.measured()) == [(1, "default"), (1, "no_smt")]
    assert len(doomed.measured()) == 1
    summary = lab.summary()
    assert not summary["complete"]
    assert not summary["hosts"]["lab2"]["restored"]
    assert "does not answer" in summary["hosts"]["lab2"]["error"]
    assert [each["host"] for each in summary["comparisons"] if each["regression_pct"] is not None] == ["lab1"]
