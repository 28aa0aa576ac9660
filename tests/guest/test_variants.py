"""Whole campaigns over kernels, microcode and runtime switches, and attribution."""

import hashlib
import re
import subprocess

import pytest
from support.kernels import ONE_SHORT_ROUND, microcode_versions, packages_and_boot, seen

pytestmark = pytest.mark.slow


def states(lab):
    assert [trial["failure"] for trial in lab.trials() if trial["failure"]] == []
    return {trial["variant"]: trial["state"] for trial in lab.trials()}


def newest_kernel(guest):
    names = guest.ssh("apt-cache pkgnames linux-image-6.12. | grep 'cloud-amd64$' | sort -V")
    return names.split()[-1].removeprefix("linux-image-")


def newest_date(guest, version):
    """The date of a package's newest microcode, according to iucode_tool."""
    listing = guest.ssh(
        f"cd $(mktemp -d) && apt-get -qq download intel-microcode={version} && dpkg-deb -x *.deb . && "
        "iucode_tool -L $(find . -name intel-ucode)"
    )
    return max(re.findall(r"\d{4}-\d\d-\d\d", listing))


def test_a_newer_kernel_and_older_microcode_boot_once_and_leave_no_trace(lab, guest):
    before, running, newer = packages_and_boot(guest), guest.ssh("uname -r"), newest_kernel(guest)
    old, installed = microcode_versions(guest)
    variants = [
        {"name": "today"},
        {"name": "new_kernel", "kernel": newer},
        {"name": "old_microcode", "packages": {"intel-microcode": old}},
    ]
    lab.run("full_matrix", bench_variants=variants, **ONE_SHORT_ROUND)

    found = states(lab)
    assert [found[variant["name"]]["kernel"] for variant in variants] == [running, newer, running]
    today, before_today = newest_date(guest, installed), newest_date(guest, old)
    assert today > before_today
    dates = [today, today, before_today]
    assert [found[variant["name"]]["initramfs_microcode"].split()[-1] for variant in variants] == dates
    summary = lab.summary()
    assert summary["hosts"]["lab1"]["restored"]
    assert {row["variant"]: row["verdict"] for row in summary["comparisons"]}["old_microcode"] == "no_change"
    assert guest.ssh("uname -r") == running
    assert packages_and_boot(guest) == before


def test_previous_is_the_hosts_own_past_and_an_old_kernel_brings_no_old_microcode(lab, guest):
    old, installed = microcode_versions(guest)
    older = guest.ssh("apt-cache pkgnames linux-image-6.1.0 | grep 'cloud-amd64$' | sort -V | head -n 1")
    # The older kernel's initramfs is built with the old microcode, and the update rebuilds only the newest.
    install = "apt-get install --yes --no-install-recommends --allow-downgrades"
    guest.ssh(f"{install} intel-microcode={old} {older}", timeout=1500)
    # Logged, the downgrade would make the update a change that was undone, which is nobody's `previous`.
    guest.ssh(f"rm /var/log/dpkg.log* && {install} intel-microcode={installed}", timeout=1500)
    before = packages_and_boot(guest)
    variants = [
        {"name": "old_kernel", "kernel": "previous"},
        {"name": "both_old", "kernel": "previous", "packages": {"intel-microcode": "previous"}},
    ]
    lab.run("full_matrix", bench_variants=variants, **ONE_SHORT_ROUND)

    found = states(lab)
    assert {state["kernel"] for state in found.values()} == {older.removeprefix("linux-image-")}
    assert found["old_kernel"]["initramfs_microcode"].endswith(newest_date(guest, installed))
    assert found["both_old"]["initramfs_microcode"].endswith(newest_date(guest, old))
    assert packages_and_boot(guest) == before


def test_a_campaign_wide_pin_and_a_kernel_file_under_uefi(lab, tmp_path):
    guest = lab.add_guest(flavour="uefi")
    before, release = packages_and_boot(guest), newest_kernel(guest)
    old, _ = microcode_versions(guest)
    default_files = "sha256sum /boot/initrd.img-* /boot/vmlinuz-* /boot/grub/grub.cfg"
    default = guest.ssh(default_files)
    name = guest.ssh(f"cd /var/tmp && apt-get -qq download linux-image-{release} && ls linux-image-*")
    package = subprocess.run([*guest.ssh_command, f"cat /var/tmp/{name}"], capture_output=True, check=True).stdout
    (tmp_path / name).write_bytes(package)

    variants = [
        {"name": "today"},
        {"name": "file", "kernel": {"file": name, "sha256": hashlib.sha256(package).hexdigest()}},
    ]
    playbook = lab.start(
        "full_matrix", bench_variants=variants, bench_packages={"intel-microcode": old}, **ONE_SHORT_ROUND
    )
    look = f"grep -q perflab /proc/cmdline && dpkg --status intel-microcode && {default_files}"
    during = playbook.wait_for(lambda: seen(guest, look), seconds=1500)
    assert "Status: hold ok installed" in during
    assert f"Version: {old}" in during
    assert default in during
    playbook.finish()

    found = states(lab)
    assert found["file"]["kernel"] == release
    assert {state["initramfs_microcode"].split()[-1] for state in found.values()} == {newest_date(guest, old)}
    assert packages_and_boot(guest) == before


def test_a_version_that_does_not_exist_is_refused_before_any_reboot(lab, guest):
    variants = [
        {"name": "today"},
        {"name": "old", "kernel": "6.1.0-1-cloud-amd64", "packages": {"intel-microcode": "1"}},
    ]
    output = lab.run("full_matrix", bench_variants=variants, succeeds=False, **ONE_SHORT_ROUND)
    assert newest_kernel(guest) in output
    assert "These exist: {}, {}.".format(*microcode_versions(guest)) in output
    assert guest.boots() == 1


def test_attribution_finds_pti_by_itself(lab, guest):
    output = lab.run("attribution", **ONE_SHORT_ROUND)
    variants = lab.summary()["hosts"]["lab1"]["variants"]
    assert {"default", "pti_off", "spectre_v2_off", "all_off"} <= set(states(lab))
    assert variants["pti_off"]["changes"]["meltdown"] == ["Mitigation: PTI", "Vulnerable"]
    assert {name for name, variant in variants.items() if "meltdown" in variant["changes"]} == {"pti_off", "all_off"}
    assert "Page table isolation (PTI)" in output
