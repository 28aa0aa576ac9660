"""Imports that were once misread, and the rules that keep an import stored back then at its numbers."""

import json
import re
import shutil
from pathlib import Path
from statistics import geometric_mean

import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import summarize
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records.imports import stored
from ansible_collections.perflab.mitigations.plugins.plugin_utils.reports import report_request

SAMPLES = Path(__file__).parent / "import_samples"
# What the first release stored for each sample, and the figures that it reported.
BY_RULES_1 = json.loads(SAMPLES.with_name("imports_by_rules_1.json").read_text())
PATTERN = {"value": r"events per second:\s+([0-9.]+)", "unit": "events/s", "better": "higher"}


@pytest.fixture
def load(tmp_path):
    def load(source, **choices):
        summary = summarize(stored.add(tmp_path / "results", SAMPLES / source, choices))
        assert summarize(stored.load(tmp_path / "results", {})) == summary
        (row,), (host,) = summary["comparisons"], summary["hosts"].values()
        return row, host

    return load


@pytest.fixture
def edited(tmp_path):
    def edited(name, edit):
        folder = shutil.copytree(SAMPLES / name, tmp_path / name)
        for path in folder.rglob("*.log"):
            path.write_text(edit(path.read_text(), path))
        return folder

    return edited


def rejected(row):
    return row["runs"]["rejected"], row["baseline_runs"]["rejected"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("unlike-threads", "has threads 1 here, but threads 8"),
        ("joined-campaigns.csv", "line 8: run 1 of plain on shop, round 1, trial 1 is already at line 2"),
        ("sysbench-logs", "(?s)no usable run.*holds no output.*set bench_import_value"),
    ],
)
def test_refused_and_not_stored(load, tmp_path, name, message):
    with pytest.raises(Refused, match=message):
        load(name)
    assert not (tmp_path / "results").exists()


def test_runs_of_unlike_length_are_refused(load, edited):
    folder = edited("prefixed-lines", lambda text, path: text.replace("60 s", "5 s") if "b_new" in path.parts else text)
    with pytest.raises(Refused, match="duration 5 s here, but duration 60 s"):
        load(folder)


def test_runs_that_died_are_counted_with_their_reasons(load):
    row, host = load("appended-failures")
    assert (rejected(row), row["runs"]["used"], row["baseline_runs"]["used"]) == ((2, 0), 1, 3)
    assert "too many clients already" in host["warnings"][0]["text"]


def test_a_forks_errors_are_failed_transactions(load):
    row, _ = load("ysql-errors")
    assert row["verdict"] == "no_result"
    assert "50.0% of pgbench's transactions failed" in row["reason"]


def test_latency_logs_are_no_runs(load):
    row, host = load("latency-logs")
    assert (rejected(row), row["regression_pct"]) == ((0, 0), 10)
    assert sum("pgbench -l" in note for note in host["notes"]) == 1


@pytest.mark.parametrize("prefix", ["[db1] out: ", "pgbench | ", "2026-03-01T10:00:{:02}.25Z db1: "])
def test_a_prefix_on_every_line_is_left_out(load, edited, prefix):
    def edit(text, _):
        return "".join(prefix.format(second) + line for second, line in enumerate(text.split("[db1] out: ")[1:] * 2))

    assert load("prefixed-lines")[0]["regression_pct"] == 10
    row, _ = load(edited("prefixed-lines", edit))
    assert (row["regression_pct"], row["runs"]["used"], rejected(row)) == (10, 2, (0, 0))


def test_colours_and_no_break_spaces_are_read_through(load, edited):
    folder = edited("prefixed-lines", lambda text, _: text.replace("tps = ", "\x1b[1mtps\u00a0= \x1b[0m"))
    assert load(folder)[0]["regression_pct"] == 10


def test_two_hosts_in_one_log_are_refused(load, edited):
    with pytest.raises(Refused, match=r"start with '\[db1\] out:' and others with '\[db2\] out:'"):
        load(edited("prefixed-lines", lambda text, _: text + text.replace("db1", "db2")))


def test_a_count_of_rounds_is_an_unused_column(load):
    row, host = load("rounds-column.csv")
    assert row["regression_pct"] == 10
    assert "Columns that were not used: rounds." in host["notes"]


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_a_pattern_reads_any_tools_logs(load, better):
    off, on = (
        geometric_mean(
            float(re.search("per second:(.*)", path.read_text())[1])
            for path in (SAMPLES / "sysbench-logs" / name).rglob("*.log")
        )
        for name in ("off", "on")
    )
    row, _ = load("sysbench-logs", **PATTERN | {"better": better})
    assert (row["unit"], row["trials"]) == ("events/s", 3)
    assert row["regression_pct"] == pytest.approx(100 - 100 * (on / off if better == "higher" else off / on), abs=1e-3)
    assert row["ci_low"] < row["regression_pct"] < row["ci_high"]


def test_a_log_without_a_match_is_a_rejected_run(load, edited):
    folder = edited("sysbench-logs", lambda text, path: "FATAL: no table" if path.parent.name == "2" else text)
    row, host = load(folder, **PATTERN)
    assert rejected(row) == (1, 1)
    assert "FATAL: no table" in host["warnings"][0]["text"]


def test_a_pattern_is_not_for_a_table(load):
    with pytest.raises(Refused, match="bench_import_value: a pattern reads a folder"):
        load("rounds-column.csv", **PATTERN)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"better": None}, "bench_import_better must be set too"),
        ({"value": None}, "bench_import_value must be set too"),
        ({"better": "more"}, "bench_import_better"),
        ({"value": "events"}, "bench_import_value: 'events' has 0 groups"),
    ],
)
def test_a_pattern_needs_its_group_unit_and_direction(changes, message):
    given = {f"bench_import_{name}": value for name, value in (PATTERN | changes).items() if value}
    with pytest.raises(Refused, match=message):
        report_request.make("", "", False, given)


def store(tmp_path, source, options):
    folder = tmp_path / "imports/00001"
    folder.mkdir(parents=True)
    (folder / "source").symlink_to(source)
    (folder / "options.json").write_text(json.dumps(options))


@pytest.mark.parametrize("name", BY_RULES_1)
def test_an_import_stored_by_the_first_release_keeps_its_numbers(tmp_path, name):
    store(tmp_path, SAMPLES / name, BY_RULES_1[name]["options"])
    rows = summarize(stored.load(tmp_path, {}))["comparisons"]
    for now, then in zip(rows, BY_RULES_1[name]["comparisons"], strict=True):
        assert {key: now[key] for key in then} == then


def test_newer_columns_mean_nothing_in_an_old_import(tmp_path):
    (tmp_path / "runs.csv").write_text("variant,workload,tps,threads,limited_by\na,w,2,1,disk\nb,w,1,8,rate\n")
    store(tmp_path, tmp_path / "runs.csv", BY_RULES_1["ysql-errors"]["options"])
    assert summarize(stored.load(tmp_path, {}))["comparisons"][0]["regression_pct"] == 50


def test_an_import_from_a_later_version_is_refused(tmp_path):
    store(tmp_path, SAMPLES / "ysql-errors", BY_RULES_1["ysql-errors"]["options"] | {"rules": 99})
    with pytest.raises(Refused, match="upgrade"):
        stored.load(tmp_path, {})
