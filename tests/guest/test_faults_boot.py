"""A boot goes wrong, or the host's GRUB is awkward."""

import shlex
import sys

import pytest
from support.faults import DEFAULT, NOPTI, Victim, campaign

CLOUD_DROP_IN = 'GRUB_CMDLINE_LINUX_DEFAULT="quiet cloud=yes"\n'
SSHD_LOGIN_RECORDS = {"/var/log/wtmp", "/var/log/lastlog"}
SLOW_TO_STOP = """[Unit]
After=ssh.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=true
ExecStop=sleep 30
"""
CORRUPT = "5.0.0-1-cloud-amd64"
CORRUPT_KERNEL = f"""head -c 1000000 /dev/urandom >/boot/vmlinuz-{CORRUPT}
cp /boot/initrd.img-* /boot/initrd.img-{CORRUPT}
mkdir /lib/modules/{CORRUPT}
"""
OWNERS_CUSTOM = "menuentry 'Elsewhere' { halt; }\nset fallback=Elsewhere\n"
SECRETS = ("hunter2", "swordfish", "opensesame")
HOSTS_SECRETS = "rd.iscsi.password=hunter2 netroot=iscsi:me:swordfish@192.0.2.1::::iqn.2026-01.example:root"
RESET = """import socket, sys
monitor = socket.socket(socket.AF_UNIX)
monitor.connect(sys.argv[1])
monitor.sendall(b'{"execute": "qmp_capabilities"} {"execute": "system_reset"}')
any("RESET" in line for line in monitor.makefile())
"""


def stage_and_restore(number):
    """The role's own steps, but for its reboots."""
    parameters = [f"a={number}=b", "c=$root;${d}", 'e="f g"', "h='i'"]
    entry = {"host_cmdline": "{{ __grub_recorded.value.cmdline }}", "cmdline": parameters, "reboot_timeout": 60}
    return [
        {"include_role": {"name": "perflab.mitigations.grub", "tasks_from": "record"}},
        {"perflab.mitigations._boot_entry": entry},
        {"raw": f"grub-script-check /boot/grub/custom.cfg && grep -F a={number}=b /boot/grub/custom.cfg"},
        {"include_role": {"name": "perflab.mitigations.grub", "tasks_from": "leave"}},
        {"perflab.mitigations._agent": {"call": "boot.default_boot.verify", "args": {"forget": False}}},
    ]


def assert_only_these_failed(lab, victim, *bad):
    victim.assert_restored_with_nothing_lost()
    assert sorted(victim.measured()) == [(1, "default"), (1, "nopti")]
    percentages = {each["variant"]: each["regression_pct"] for each in lab.summary()["comparisons"]}
    for name in bad:
        assert lab.summary()["hosts"]["lab1"]["variants"][name]["status"] == "failed"
        assert percentages[name] is None
    assert percentages["nopti"] is not None
    assert ["came up in its default boot" in failure for failure in victim.failures()] == [True, True] * len(bad)


def test_a_panic_and_a_corrupt_kernel_on_a_host_with_secrets(lab, guest):
    guest.ssh(CORRUPT_KERNEL)
    guest.write("/boot/grub/custom.cfg", OWNERS_CUSTOM)
    guest.reboot_with(HOSTS_SECRETS)
    victim = Victim(lab, guest)
    for run in (1, 2):
        victim.before_run(run, "cat /proc/cmdline >>/root/booted; stat -c %a /boot/grub/custom.cfg >>/root/modes")
    bad = [{"name": "panics", "cmdline": ["rdinit=/bin/false"]}, {"name": "corrupt", "kernel": CORRUPT}]
    nopti = {"name": "nopti", "cmdline": ["nopti", "cifspass=opensesame"]}
    # Ansible itself prints extra variables at this verbosity.
    lab.set_in_inventory(campaign(DEFAULT, *bad, nopti))
    output = lab.run("full_matrix", "-vvv")

    assert guest.printed("Kernel panic") == 2
    assert guest.printed("invalid magic number") == 2
    assert guest.printed("Elsewhere") == 0
    assert_only_these_failed(lab, victim, "panics", "corrupt")

    booted = guest.ssh("cat /root/booted")
    assert (booted.count(HOSTS_SECRETS), booted.count("cifspass=opensesame")) == (2, 1)
    assert "rd.iscsi.password=<hidden:" in lab.summary()["hosts"]["lab1"]["cmdline"]
    stored = "".join(path.read_text(errors="replace") for path in lab.results.rglob("*") if path.is_file())
    assert [secret for secret in SECRETS if secret in output + stored] == []
    ours = "/var/lib/perflab/campaigns /var/lib/perflab/*.json /etc/ansible /boot/grub/custom.cfg"
    assert guest.attempt(f"grep -rlE '{'|'.join(SECRETS)}' {ours}").stdout == ""
    modes = guest.ssh("cat /root/modes; stat -c %a /boot/grub/custom.cfg /etc/ansible/facts.d/mitigations.fact")
    assert modes.split() == ["600", "600", "644", "600"]


@pytest.mark.slow
def test_a_variant_that_hangs_is_power_cycled(lab, victim):
    bad = {"name": "bad", "cmdline": ["rdinit=/bin/sh"]}
    reset = shlex.join([sys.executable, "-c", RESET, str(victim.guest.folder / "qmp.sock")])
    limits = {"bench_reboot_timeout": 60, "bench_grace_seconds": 30, "bench_power_cycle_command": reset}
    output = lab.run("full_matrix", "-v", **campaign(DEFAULT, bad, NOPTI, **limits))
    assert_only_these_failed(lab, victim, "bad")
    assert "system_reset" not in output + (lab.results / "hosts/lab1/plan.json").read_text()


@pytest.mark.slow
def test_check_mode_then_a_cloud_drop_in_and_a_slow_shutdown(lab, guest):
    guest.write("/etc/default/grub.d/50-cloud.cfg", CLOUD_DROP_IN)
    guest.ssh("update-grub")
    guest.reboot()
    guest.write("/run/systemd/system/slow.service", SLOW_TO_STOP)
    guest.ssh("systemctl start slow")
    victim, slow_boot = Victim(lab, guest), guest.boot_id()
    settings = campaign(DEFAULT, NOPTI)

    guest.ssh("touch /run/before")
    lab.run("full_matrix", "--check", **settings)
    assert set(guest.ssh("find / -xdev ! -type d -cnewer /run/before").split()) <= SSHD_LOGIN_RECORDS
    assert guest.boot_id() == slow_boot
    assert not lab.results.exists()

    lab.run("full_matrix", **settings)
    victim.assert_restored_with_nothing_lost()
    assert victim.failures() == []
    for record in victim.records():
        assert record["entered"]["boot_id"] != slow_boot
        assert "cloud=yes" in record["entered"]["cmdline"].split()
    assert lab.summary()["hosts"]["lab1"]["variants"]["nopti"]["changes"]["meltdown"] == [
        "Mitigation: PTI",
        "Vulnerable",
    ]


@pytest.mark.slow
def test_grub_ignores_the_one_shot_choice(lab, guest):
    guest.write("/boot/grub/custom.cfg", "set default=0\n")
    victim = Victim(lab, guest)
    output = lab.run("full_matrix", succeeds=False, **campaign(DEFAULT, NOPTI))

    assert "the bootloader ignored the one-shot choice" in output
    assert victim.runs() == 0
    victim.assert_restored_with_nothing_lost()


@pytest.mark.slow
def test_twenty_entries_with_awkward_values_leave_no_trace(lab, guest):
    guest.write("/boot/grub/custom.cfg", "# the owner's, with no final newline")
    victim = Victim(lab, guest)
    setup = [{"include_role": {"name": "perflab.mitigations.runner"}}]
    lab.run_tasks(setup + [task for number in range(20) for task in stage_and_restore(number)])
    assert victim.fingerprint() == victim.original
