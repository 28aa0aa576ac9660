import os

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.servers.postgresql.probe import probe


def look(work="/var/tmp/absent/work", bin_dir="", version="", may_install=False, settings=None):
    return probe(work, bin_dir, version, "pgdg", may_install, {"mine": settings or {}})


def test_the_hosts_binaries_are_found():
    found = look(settings={"work_mem": "8MB", "auto_explain.log_min_duration": "1s"})
    assert (found["problems"], found["missing"]) == ([], [])
    assert look(bin_dir=found["bin_dir"], version=found["major"]) == found


def test_each_bad_setting_is_named():
    misspelt, bad_unit = look(settings={"shared_bufers": "1GB", "fsync": "off", "work_mem": "3XB"})["problems"]
    assert misspelt.startswith("bench_workloads[mine]: server setting shared_bufers")
    assert misspelt.endswith("the nearest is shared_buffers")
    assert "work_mem" in bad_unit
    assert "Valid units" in bad_unit


def test_a_missing_version_is_a_problem_only_without_consent():
    (problem,) = look(version="99")["problems"]
    assert "bench_dedicated_host" in problem
    found = look(version="99", may_install=True)
    assert (found["problems"], found["missing"]) == ([], ["server"])


def test_a_folder_of_binaries_is_never_replaced_by_a_package(tmp_path):
    found = look(bin_dir=str(tmp_path), may_install=True)
    assert found["missing"] == []
    assert "lacks postgres, initdb" in found["problems"][0]


@pytest.mark.parametrize(("work", "cause"), [("/var/tmp/" + "é" * 41, "2 bytes too long"), ("/var/tmp/a,b", "comma")])
def test_a_work_folder_that_cannot_hold_the_socket(work, cause):
    (problem,) = look(work)["problems"]
    assert cause in problem


@pytest.mark.skipif(os.geteuid() != 0, reason="only root runs the server as another user")
def test_a_work_folder_that_the_server_cannot_enter(tmp_path_factory):
    private = tmp_path_factory.mktemp("p")
    (problem,) = look(str(private))["problems"]
    assert "cannot enter" in problem
