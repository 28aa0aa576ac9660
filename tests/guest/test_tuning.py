import pytest
from support.kernels import ONE_SHORT_ROUND, role, seen

pytestmark = pytest.mark.slow
TUNABLE = (
    "cat /proc/sys/vm/nr_hugepages /proc/sys/vm/swappiness /sys/kernel/mm/transparent_hugepage/enabled "
    "/sys/devices/system/cpu/smt/control /etc/fstab /etc/sysctl.conf; ls /etc/sysctl.d; grep /dev/vd /proc/mounts"
)


def test_a_campaign_switches_smt_on_xfs_with_huge_pages_and_undoes_it(lab, guest):
    before = guest.ssh(TUNABLE)
    tuning = {
        "data_device": "/dev/vdb",
        "mount_options": ["noatime", "nobarrier"],
        "huge_pages": True,
        "transparent_huge_pages": "never",
        "sysctls": {"vm.swappiness": 1},
        "server_cpus": "0-1",
        "client_cpus": "0",
    }
    # With huge_pages=on, PostgreSQL does not start unless it gets them.
    workloads = [ONE_SHORT_ROUND["bench_workloads"][0] | {"settings": {"huge_pages": "on"}}]
    playbook = lab.start(
        "full_matrix",
        bench_variants=[{"name": "smt"}, {"name": "no_smt", "runtime": {"smt": "off"}}],
        bench_tuning=tuning,
        **ONE_SHORT_ROUND | {"bench_workloads": workloads},
    )
    tuned = playbook.wait_for(lambda: seen(guest, f"grep -qx 1 /proc/sys/vm/swappiness && ({TUNABLE})"))
    assert "[never]" in tuned
    assert " xfs rw,noatime" in tuned
    assert "without nobarrier" in playbook.finish()

    assert {trial["variant"]: trial["state"]["cpus"] for trial in lab.trials()} == {"smt": "2", "no_smt": "1"}
    assert all(trial["runs"]["read_only"][0]["value"] for trial in lab.trials())
    assert lab.summary()["hosts"]["lab1"]["restored"]
    assert guest.ssh(TUNABLE) == before
    assert guest.ssh("mount -o ro /dev/vdb /mnt && find /mnt -name PG_VERSION && umount /mnt")

    lab.run("restore", bench_remove_data=True)
    assert guest.ssh("wipefs /dev/vdb") == ""


def test_only_an_empty_device_or_our_own_filesystem_is_used(lab, guest):
    guest.ssh("mkfs.ext4 -q /dev/vdb && echo secret | dd of=/dev/vdc bs=1k seek=500 status=none")
    theirs = guest.ssh("blkid -p /dev/vdb")
    variants = [{"name": "smt"}, {"name": "no_smt", "runtime": {"smt": "off"}}]
    output = lab.run(
        "full_matrix",
        bench_variants=variants,
        bench_tuning={"data_device": "/dev/vdb"},
        succeeds=False,
        **ONE_SHORT_ROUND,
    )
    assert "bench_tuning.data_device: /dev/vdb holds ext4" in output
    assert guest.ssh("blkid -p /dev/vdb") == theirs

    format_it = role("tuning", tuning_data_device="/dev/vdc", tuning_filesystem="ext4")
    assert "holds data" in lab.run_tasks([format_it], succeeds=False)
    guest.ssh("dd if=/dev/zero of=/dev/vdc bs=1M count=1 status=none")
    lab.run_tasks([format_it])
    assert "changed=0" in lab.run_tasks([format_it])
    lab.run_tasks([role("tuning", "restore"), format_it, role("tuning", "restore")])

    # Someone reuses the device: it is no longer ours to format or to wipe.
    guest.ssh("mkfs.ext4 -q -F /dev/vdc")
    assert "holds ext4" in lab.run_tasks([format_it], succeeds=False)
    lab.run_tasks([role("tuning", "restore", tuning_remove_data=True)])
    assert guest.ssh("blkid -p -o value -s TYPE /dev/vdb /dev/vdc").split() == ["ext4", "ext4"]
