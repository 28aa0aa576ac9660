"""The driver on a copy of /boot. The samples are what update-grub and grub-set-default wrote in the lab guest."""

import shutil
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.boot.grub import config, driver
from ansible_collections.perflab.mitigations.plugins.module_utils.boot.grub.driver import DRIVER
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError

SAMPLES = Path(__file__).with_name("samples")
NEW, OLD = "6.1.0-61-cloud-amd64", "5.10.0-1-cloud-amd64"


def editenv(argv):
    __, block, verb, change = argv
    variables = config.parse_environment(Path(block).read_text())
    variables.pop("next_entry", None)
    lines = [f"{name}={value}" for name, value in variables.items()] + [change] * (verb == "set")
    Path(block).write_text("\n".join(lines) + "\n")


@pytest.fixture
def grub(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "BOOT", str(tmp_path))
    monkeypatch.setattr(driver, "run", editenv)
    monkeypatch.setattr(driver, "_unwritable_for_grub", lambda folder: "")
    monkeypatch.setattr(driver, "_editenv", lambda: "grub-editenv")
    (tmp_path / "grub").mkdir()
    (tmp_path / f"vmlinuz-{NEW}").touch()
    shutil.copy(SAMPLES / "debian12.cfg", tmp_path / "grub/grub.cfg")
    shutil.copy(SAMPLES / "grubenv", tmp_path / "grub")
    return tmp_path / "grub"


@pytest.mark.parametrize(("sample", "release", "endless"), [("debian12", NEW, 0), ("debian12-saved-endless", OLD, 1)])
def test_the_default_entry_is_the_one_that_the_guest_booted(grub, sample, release, endless):
    shutil.copy(SAMPLES / f"{sample}.cfg", grub / "grub.cfg")
    assert DRIVER.default_files() == [str(grub.parent / f"{name}-{release}") for name in ("vmlinuz", "initrd.img")]
    assert DRIVER.snapshot()["entry"]["prepare"][-1].startswith("search --no-floppy --fs-uuid")
    assert ["waits at its menu for ever" in problem for problem in DRIVER.problems()] == [True] * endless


def test_the_owners_custom_cfg_is_private_while_it_holds_our_entry(grub):
    custom = grub / "custom.cfg"
    custom.write_text("# theirs")
    custom.chmod(0o644)
    saved = DRIVER.snapshot()
    DRIVER.stage(saved, None, None, ["cifspass=SECRET"])
    assert ("SECRET" in custom.read_text(), custom.stat().st_mode & 0o777) == (True, 0o600)
    assert DRIVER.variable_changes(saved) == ["GRUB's next_entry: was unset, is perflab-variant"]
    DRIVER.unstage(saved)
    assert (custom.read_text(), custom.stat().st_mode & 0o777) == ("# theirs", 0o644)
    assert DRIVER.variable_changes(saved) == DRIVER.default_changes(saved) == []


def test_somebody_elses_one_shot_choice_is_neither_replaced_nor_cleared(grub):
    saved = DRIVER.snapshot()
    editenv(["", grub / "grubenv", "set", "next_entry=theirs"])
    with pytest.raises(HostError, match="pending: theirs"):
        DRIVER.stage(saved, None, None, [])
    DRIVER.unstage(saved)
    assert "next_entry=theirs" in (grub / "grubenv").read_text()
