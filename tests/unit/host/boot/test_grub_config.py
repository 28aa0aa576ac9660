import shlex

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.boot.grub import config as grub_config
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from hypothesis import given
from hypothesis import strategies as st

CONFIG = """
if [ "${next_entry}" ] ; then
   set default="${next_entry}"
else
   set default="%s"
fi
function load_video {
  insmod all_video
}
menuentry 'New' $menuentry_id_option 'new' {
  insmod ext2
  search --set=root 1234
  linux /vmlinuz-2 ro
  initrd /early.cpio /initrd-2
}
submenu 'More' $menuentry_id_option 'more' {
  menuentry 'Old one' --id old {
    linux /vmlinuz-1 ro
  }
}
menuentry 'Other system' {
  chainloader +1
}
"""


@pytest.mark.parametrize(
    ("default", "saved", "kernel"),
    [
        ("0", None, "/vmlinuz-2"),
        ("1>0", None, "/vmlinuz-1"),
        ("More>Old one", None, "/vmlinuz-1"),
        ("${saved_entry}", "more>old", "/vmlinuz-1"),
        ("${saved_entry}", "gone", "/vmlinuz-2"),
        ("${saved_entry}", "", "/vmlinuz-2"),
    ],
)
def test_the_default_entry_is_the_one_that_grub_would_boot(default, saved, kernel):
    assert grub_config.default_entry(CONFIG % default, {"saved_entry": saved}, {})["linux"] == kernel


def test_a_default_that_is_not_linux_is_refused():
    with pytest.raises(HostError, match="does not boot a Linux kernel"):
        grub_config.default_entry(CONFIG % "2", {}, {})


def test_bls_entries_count_from_the_newest():
    bls = {
        f"id-{version}": f"title {version}\nlinux /vmlinuz-{version}\n" for version in ("5.9.0", "5.14.0", "0-rescue")
    }
    assert grub_config.default_entry('set default="0"\nblscfg\n', {}, bls)["linux"] == "/vmlinuz-5.14.0"


@given(st.lists(st.text("a=$;{}'\"\\ #", min_size=1), max_size=4))
def test_parameters_stay_text_in_an_entry(parameters):
    default = grub_config.default_entry(CONFIG % "0", {}, {})
    lines = grub_config.entry_text(default, "/vmlinuz-2", default["initrd"], parameters).splitlines()
    # GRUB's single quotes are the shell's.
    assert shlex.split(lines[4].removesuffix("; then")) == ["if", "linux", "/vmlinuz-2", *parameters]
    rest = ["if initrd /early.cpio /initrd-2; then", "boot", "fi", "fi", "sleep 3", "reboot", "}"]
    assert [line.strip() for line in lines[5:]] == rest


def test_an_entry_that_lost_its_end_takes_none_of_the_owners_lines():
    edited = grub_config.with_entry("", "ours\n").partition("### END")[0] + "theirs\n"
    assert grub_config.with_entry(grub_config.with_entry(edited, "ours again\n"), None) == edited


@given(st.text(), st.lists(st.text("ab\\1$", min_size=1), min_size=1, max_size=20))
def test_custom_cfg_ends_byte_for_byte_as_it_began(original, entries):
    text = original
    for entry in entries:
        text = grub_config.with_entry(text, entry + "\n")
    assert text == grub_config.with_entry(original, entries[-1] + "\n")
    assert grub_config.with_entry(text, None) == original


@pytest.mark.parametrize(
    ("name", "command", "files"),
    [
        ("centos7-linux16-lvm", "linux16", "vmlinuz-3.10.0-957.el7.x86_64 initramfs-3.10.0-957.el7.x86_64.img"),
        ("centos8-kernelopts", "linux", "vmlinuz-5.18.0 initramfs-5.18.0.img"),
        ("ubuntu-aws-initrdless", "linux", "vmlinuz-5.15.0-1028-aws microcode.cpio initrd.img-5.15.0-1028-aws"),
        ("ubuntu1604-lvm", "linux", "vmlinuz-4.10.0-42-generic.efi.signed initrd.img-4.10.0-42-generic"),
        ("fedora21-btrfs-subvol", "linux16", None),
        ("rhel78-linux16-lvm", "linux16", None),
        ("debian10", "linux", None),
        ("ubuntu2204-cloud", "linux", None),
        ("rhel9-bls", "linux", None),
        ("rocky9-bls-nopti", "linux", None),
    ],
)
def test_other_distributions_configurations(samples, name, command, files):
    folder = samples / "grub" / name
    config = (folder if (folder / "grub.cfg").exists() else samples / "grub/fedora-bls-btrfs") / "grub.cfg"
    environment = grub_config.parse_environment("".join(path.read_text() for path in folder.glob("grubenv")))
    bls = {path.stem: path.read_text() for path in folder.glob("entries/*.conf")}
    entry = grub_config.default_entry(config.read_text(), environment, bls)
    assert grub_config.supports_one_shot(config.read_text())
    assert not grub_config.waits_for_ever(config.read_text())
    assert entry["command"] == command
    kernel, *_, initrd = grub_config.entry_files(entry, "/boot")
    assert kernel.startswith("/boot/vmlinuz-")
    assert initrd.startswith("/boot/init")
    assert bls or any(line.startswith("search") for line in entry["prepare"])
    if files:
        assert grub_config.entry_files(entry, "/boot") == [f"/boot/{each}" for each in files.split()]
