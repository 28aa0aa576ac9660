"""Against a copy of the kernel's files in a folder: no guest here has a governor or turbo."""

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from ansible_collections.perflab.mitigations.plugins.module_utils.tuning import data_device, tuning
from hypothesis import given
from hypothesis import strategies as st

NOTHING = {
    "sysctls": {},
    "huge_pages": False,
    "transparent_huge_pages": "unchanged",
    "governor": "",
    "turbo": "unchanged",
    "server_cpus": "",
    "client_cpus": "",
    "data_device": "",
    "filesystem": "xfs",
    "mount_options": ["noatime"],
}


@pytest.fixture
def cpus(tmp_path, monkeypatch):
    folder = tmp_path / "cpu"
    contents = {"present": "0-3", "online": "0-1", "intel_pstate/no_turbo": "0"}
    for cpu in range(2):
        contents[f"cpu{cpu}/cpufreq/scaling_available_governors"] = "performance powersave"
        contents[f"cpu{cpu}/cpufreq/scaling_governor"] = "powersave"
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.setattr(tuning, "_CPUS", str(folder))
    monkeypatch.setattr(tuning, "_TUNED_LOG", str(tmp_path / "tuned.log"))
    return folder


def test_governor_and_turbo_are_set_confirmed_and_put_back(cpus, tmp_path):
    home, settings = str(tmp_path), NOTHING | {"governor": "performance", "turbo": False, "server_cpus": "1-3"}
    switches = [cpus / "cpu1/cpufreq/scaling_governor", cpus / "intel_pstate/no_turbo"]
    assert tuning.enter(home, settings, 0)["changed"]
    assert [path.read_text() for path in switches] == ["performance", "1"]
    assert tuning.confirm(home, settings, 0) == {"server": [1], "client": []}
    assert not tuning.enter(home, settings, 0)["changed"]

    switches[1].write_text("0")
    with pytest.raises(HostError, match="no_turbo is 0, not 1"):
        tuning.confirm(home, settings, 0)
    assert tuning.undo(home, remove_data=False)["differences"] == []
    assert [path.read_text() for path in switches] == ["powersave", "0"]


def test_tuned_gets_to_finish_first(cpus, tmp_path, monkeypatch):
    log, governor = tmp_path / "tuned.log", cpus / "cpu0/cpufreq/scaling_governor"
    log.write_text("INFO tuned.daemon.daemon: starting tuning\n")

    def apply_profile(seconds):
        governor.write_text("schedutil")
        log.write_text(log.read_text() + "INFO tuned.daemon.daemon: static tuning from profile 'balanced' applied\n")

    monkeypatch.setattr(tuning.commands, "run", lambda argv, check: "ActiveState=active\nJob=\n")
    monkeypatch.setattr(tuning.time, "sleep", apply_profile)
    tuning.enter(str(tmp_path), NOTHING | {"governor": "performance"}, 0)
    assert governor.read_text() == "performance"
    tuning.undo(str(tmp_path), remove_data=False)
    assert governor.read_text() == "schedutil"


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"governor": "fast"}, "governor: fast is not among this host's: performance, powersave"),
        ({"server_cpus": "3-1"}, "server_cpus: '3-1' is not a list"),
        ({"client_cpus": "0-9"}, "client_cpus: the host has only the CPUs 0-3"),
        ({"client_cpus": "2"}, "client_cpus: none of 2 is online"),
        ({"sysctls": {"vm.swapiness": 1}}, "sysctls: this kernel has no vm.swapiness"),
        ({"sysctls": {"kernel.ostype": 'a" b'}}, "is no value for kernel.ostype"),
        ({"mount_options": ["a b"]}, "mount_options: 'a b' is no option"),
        ({"data_device": "/dev/null"}, "data_device: /dev/null is not a block device"),
    ],
)
def test_what_the_host_cannot_do_is_named(cpus, tmp_path, asked, said):
    (problem,) = tuning.check(str(tmp_path), NOTHING | asked)["problems"]
    assert said in problem


@given(st.integers(0, 50), st.integers(0, 50), st.integers(0, 50), st.integers(1, 2**30))
def test_huge_pages_leave_room_beside_those_of_others(used, reserved, idle, wanted):
    total = used + reserved + idle
    meminfo = (
        f"HugePages_Total: {total}\nHugePages_Free: {total - used}\nHugePages_Rsvd: {reserved}\nHugepagesize: 2048 kB"
    )
    pool = tuning.huge_pages_wanted(meminfo, wanted)
    room = (pool - used - reserved) * 2**21
    assert room >= wanted
    assert pool == total or room - wanted < 2**21


@pytest.mark.parametrize(
    ("filesystem", "release", "kept"),
    [
        ("xfs", "3.10.0-693.el7.x86_64", True),
        ("xfs", "4.18.0-553.el8_10.x86_64", False),
        ("xfs", "6.1.0-59-amd64", False),
        ("ext4", "6.1.0-59-amd64", True),
    ],
)
def test_nobarrier_is_dropped_only_where_it_is_refused(filesystem, release, kept):
    assert (
        data_device.usable_options(filesystem, ["noatime", "nobarrier"], release) == ["noatime"] + ["nobarrier"] * kept
    )
