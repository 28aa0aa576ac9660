import json
import os

import pytest

SCRATCH = os.environ["SCRATCH"]


@pytest.fixture
def summary(host):
    return json.loads(host.file(f"{SCRATCH}/results/summary.json").content_string)


def test_the_comparison_has_an_interval(summary):
    [comparison] = summary["comparisons"]
    assert summary["complete"]
    assert comparison["trials"] == 3
    assert comparison["ci_low"] < comparison["regression_pct"] < comparison["ci_high"]


def test_the_host_is_restored(summary):
    assert summary["hosts"]["localhost"]["restored"]


@pytest.mark.parametrize("name", ["report.html", "summary.md", "samples.csv", "junit.xml"])
def test_each_report_names_the_variant(host, name):
    assert host.file(f"{SCRATCH}/results/{name}").contains("twin")


def test_the_data_is_loaded_once_and_no_server_is_left(host):
    clusters = host.check_output("find %s -path '*/pgbench-*/global/pg_control'", SCRATCH).splitlines()
    # The second variant takes its turns on a copy.
    assert sorted(".turn1/" in path for path in clusters) == [False, True]
    assert host.check_output("find %s -name postmaster.pid", SCRATCH) == ""
