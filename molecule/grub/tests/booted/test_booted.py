import shlex
from pathlib import Path


def test_the_parameters_arrive_as_text_beside_the_hosts_own(host):
    parameters = shlex.split(host.file("/proc/cmdline").content_string)
    assert {"lab.a=b=c", "lab.d=$root;${e}", "lab.f=g h", "console=ttyS0,115200"} <= set(parameters)
    assert "quiet" not in parameters


def test_they_take_effect(host):
    assert host.check_output("cat /sys/devices/system/cpu/vulnerabilities/meltdown") == "Vulnerable"
    assert int(host.check_output("awk '/MemTotal/ {print $2}' /proc/meminfo")) < 1024 * 1024


def test_asking_twice_rebooted_once(pytestconfig):
    console = Path(pytestconfig.option.ssh_config).with_name("console.log")
    assert console.read_bytes().count(b"Booting `") == 2


def test_the_next_boot_is_the_untouched_default(host):
    host.check_output("diff --recursive --exclude custom.cfg --exclude grubenv /root/boot /boot")
    assert host.check_output("grub-editenv list") == "next_entry="


def test_the_deadline_is_armed(host):
    assert host.service("perflab-deadline").is_running
