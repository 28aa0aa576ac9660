def test_the_default_boot_runs(host):
    assert host.file("/proc/cmdline").content == host.file("/root/cmdline").content
    assert host.check_output("cat /sys/devices/system/cpu/vulnerabilities/meltdown") == "Mitigation: PTI"


def test_boot_is_byte_for_byte_as_it_was(host):
    host.check_output("diff --recursive /root/boot /boot")


def test_the_deadline_is_gone(host):
    assert not host.file("/etc/systemd/system/perflab-deadline.service").exists
