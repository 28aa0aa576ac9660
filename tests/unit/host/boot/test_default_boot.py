"""The way into a variant and back, through a driver that only this file knows."""

import sys
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils import boot
from ansible_collections.perflab.mitigations.plugins.module_utils.boot import deadline, default_boot, driver, held_units
from ansible_collections.perflab.mitigations.plugins.module_utils.system import cmdline
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError

NOTEBOOK = """
from ..driver import BootDriver

class Notebook(BootDriver):
    staged = None
    why_not = confirm_escape = lambda self: None
    problems = default_files = own_files = lambda self: []
    default_changes = variable_changes = lambda self, saved: []
    snapshot = lambda self: {"entry": "the first page"}
    enter_command = lambda self: ["turn", "the", "page"]

    def stage(self, saved, linux, initrd, parameters):
        self.staged = parameters

    def unstage(self, saved):
        self.staged = None

DRIVER = Notebook()
"""
DEFAULT = "ro cifspass=SECRET"
VARIANT = DEFAULT + " perflab.trial=1"


class Host:
    def __init__(self, home):
        self.home, self.line, self.units = str(home), DEFAULT, {}

    def record(self, *hold_units):
        return default_boot.record(self.home, "python3", "/agent", 600, True, list(hold_units))

    def differences(self, forget=False):
        return default_boot.verify(self.home, forget)["differences"]


@pytest.fixture
def host(tmp_path, monkeypatch):
    package = tmp_path / "drivers" / "notebook"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "driver.py").write_text(NOTEBOOK)
    monkeypatch.setattr(boot, "__path__", [*boot.__path__, str(package.parent)])
    monkeypatch.setattr(driver, "__file__", str(package.parent / "driver.py"))

    host = Host(tmp_path / "home")
    monkeypatch.setattr(cmdline, "running", lambda: host.line)
    monkeypatch.setattr(held_units, "run", lambda argv, check: host.units.get(argv[-1], "inactive"))
    monkeypatch.setattr(default_boot, "settle", lambda home: None)
    for module in (default_boot, deadline):
        monkeypatch.setattr(module, "DEDICATED_HOME", host.home)
    monkeypatch.setattr(deadline, "UNIT_FILE", str(tmp_path / "unit"))
    monkeypatch.setattr(deadline, "PIPE", str(tmp_path / "pipe"))
    yield host
    for name in [name for name in sys.modules if ".boot.notebook" in name]:
        del sys.modules[name]


def test_a_driver_is_found_by_where_it_lies_and_gets_the_secrets_back(host):
    hidden = host.record()["cmdline"]
    assert "SECRET" not in hidden
    assert Path(host.home, "boot.json").stat().st_mode & 0o077 == 0
    parameters = [*hidden.split(), "perflab.trial=1"]
    staged = default_boot.stage(host.home, parameters, [], None, None, 60)
    assert (staged["changed"], staged["command"]) == (True, ["turn", "the", "page"])
    assert driver.load("notebook").staged == VARIANT.split()

    host.line = VARIANT
    assert not default_boot.stage(host.home, parameters, [], None, None, 60)["changed"]
    assert default_boot.leave(host.home, 60)["in_variant"]
    assert driver.load("notebook").staged is None
    host.line = DEFAULT
    assert host.differences() == []
    assert not default_boot.is_recorded(host.home)


def test_a_changed_secret_is_a_difference_that_does_not_show_it(host):
    host.record()
    host.line = "ro cifspass=ANOTHER"
    (difference,) = host.differences()
    assert cmdline.without_digests(difference) == "cmdline: was ro cifspass=<hidden>, is ro cifspass=<hidden>"


def test_a_variant_without_a_record_is_left_and_never_called_restored(host):
    host.line = VARIANT
    assert default_boot.leave(host.home, 60)["in_variant"]
    assert host.differences() == ["the host still runs a variant"]


def test_a_held_unit_that_ran_must_run_again_also_after_a_resume(host):
    host.units = {"ran.service": "active"}
    host.record("ran.service", "never.service")
    host.units = {"ran.service": "failed"}
    assert len(host.differences(forget=True)) == 1
    host.record("ran.service", "never.service")
    (difference,) = host.differences()
    assert difference.startswith("ran.service ran before, and is failed")
    assert default_boot.is_recorded(host.home)
    host.units = {"ran.service": "active"}
    assert host.differences() == []
    assert not default_boot.is_recorded(host.home)


def test_somebody_elses_unit_of_our_name_is_neither_replaced_nor_removed(host):
    Path(deadline.UNIT_FILE).write_text("theirs")
    with pytest.raises(HostError, match="not ours"):
        host.record()
    host.differences()
    assert Path(deadline.UNIT_FILE).read_text() == "theirs"


def test_nothing_is_recorded_or_removed_without_consent(host, tmp_path):
    host.record()
    host.home = str(tmp_path / "elsewhere")
    with pytest.raises(HostError, match="consent"):
        host.record()
    host.differences()
    assert Path(deadline.UNIT_FILE).exists()
