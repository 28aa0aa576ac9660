import json
import math
import shutil
from pathlib import Path

import jsonschema
import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import summarize
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import gate_expression
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records.imports import logs, numbers, stored, table
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records.store import load_campaigns
from ansible_collections.perflab.mitigations.plugins.plugin_utils.reports import samples as sample_file
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

BASE, OTHER = [1000.5, 1100.25, 1210.75], [900.5, 985.25, 1093.5]
PLAIN = "variant,workload,trial,tps\n" + "".join(
    f"{name},read,{trial},{value}\n"
    for name, values in {"base": BASE, "other": OTHER}.items()
    for trial, value in enumerate(values, 1)
)
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")
HEAD = "variant,workload,tps"


def pgbench_log(tps, scale=10):
    return (
        f"pgbench (15.18)\ntransaction type: <builtin: select only>\nscaling factor: {scale}\nquery mode: simple\n"
        "number of clients: 4\nnumber of threads: 2\nduration: 10 s\n"
        f"number of transactions actually processed: {tps * 10}\ntps = {tps}.000000 (without initial connection time)\n"
    )


def arangobench_log(seconds):
    return (
        "Total number of operations: 1000, runs: 1, keep alive: yes, async: no, batch size: 0\n"
        f"Operations per second rate: {1000 / seconds:.6f}\nElapsed time since start: {seconds:.6f} s\n"
    )


@pytest.fixture
def load(tmp_path):
    def load(content, **choices):
        source = tmp_path / "source"
        if isinstance(content, dict):
            for name, text in content.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_text(text)
        elif isinstance(content, str | bytes):
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            source = content
        return summarize(stored.add(tmp_path / "results", source, choices))

    return load


def notes(summary):
    return " ".join(summary["hosts"]["imported"]["notes"])


@pytest.mark.parametrize(("column", "test"), [("trial", "welch"), ("round", "paired")])
def test_rounds_pair_the_trials_and_without_them_the_interval_is_welchs(load, column, test):
    summary = load(PLAIN.replace("trial", column))
    ours, theirs = ([math.log(value) for value in values] for values in (OTHER, BASE))
    result = stats.ttest_rel(ours, theirs) if test == "paired" else stats.ttest_ind(ours, theirs, equal_var=False)
    high, low = (100 * (1 - math.exp(bound)) for bound in result.confidence_interval())
    (row,) = summary["comparisons"]
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((low, high), abs=1e-3)
    jsonschema.validate(summary, json.loads(gate_expression.SCHEMA_FILE.read_text()))


def test_without_trials_the_runs_are_one_trial(load):
    (row,) = load(PLAIN.replace("trial", "run"))["comparisons"]
    assert (row["verdict"], row["trials"], row["runs"]["used"]) == ("unreplicated", 1, 3)


@pytest.mark.parametrize(
    "text",
    [
        SEMICOLONS,
        "\ufeff" + SEMICOLONS.replace("\n", "\r\n"),
        "Results, May;;;\n;;;\n" + SEMICOLONS + ";;;\n",
        SEMICOLONS.replace("1100,", "1.100,").replace("1210,", "1\u00a0210,"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("variant,workload,trial,tps", ' Variant , "WORKLOAD",Trial,TPS,'),
        PLAIN.replace(",", "\t"),
        PLAIN.replace("base,read,2", "\x1b[32mbase\x1b[0m,read,2"),
        PLAIN.replace("base,read,2", "BASE,Read,2").replace("other,read,3", "other.,\uff52ead,3"),
        PLAIN.replace("1100.25", '"1,100.25"').replace("900.5", "9.005E+02"),
        PLAIN.replace("other,read,1", "variant,workload,trial,tps\nother,read,1"),
    ],
)
def test_a_spreadsheets_forms_give_the_same_result(load, text):
    assert load(text)["comparisons"] == load(PLAIN)["comparisons"]


@given(st.lists(st.integers(1, 10**11), min_size=1), st.sampled_from(".,"), st.sampled_from(",;\t"), st.booleans())
def test_numbers_are_read_in_either_convention(hundredths, mark, delimiter, grouped):
    swap = str.maketrans(".,", ",." if mark == "," else ".,")
    texts = [format(number / 100, ",.2f" if grouped else ".2f").translate(swap) for number in hundredths]
    found = numbers.decimal_mark(list(enumerate(texts)), delimiter, None, [])
    assert [numbers.to_float(text, found) for text in texts] == [number / 100 for number in hundredths]


def test_an_ambiguous_number_needs_the_decimal_mark(load):
    text = "variant;workload;tps\na;w;1.250\nb;w;1000\n"
    with pytest.raises(Refused, match=r"line 2: '1.250'.*bench_import_decimal"):
        load(text)
    assert load(text, decimal=",")["comparisons"][0]["regression_pct"] == 20


def test_every_row_is_accounted_for(load):
    rows = ["a,w,1,5,yes,x", "a,w,1,100,,", "a,w,2,100,,", "a,alone,1,1,,", "b,w,1,90,no,", "b,w,1,,,", "b,w,1,0,,"]
    summary = load("\n".join(["variant,workload,round,tps,warmup,comment", *rows]))
    (row,) = summary["comparisons"]
    assert (row["regression_pct"], row["runs"]["used"], row["runs"]["rejected"]) == (10, 1, 2)
    assert "without a partner" in row["reason"]
    for remark in ("Warm-up rows, which do not count: 1", "not used: comment", "alone has runs, but nothing"):
        assert remark in notes(summary)


def test_another_spelling_is_noted_and_the_chosen_one_wins(load):
    summary = load(f"{HEAD}\nOld,w,4\nold,w,1\nnew,w,1\n", baseline="old")
    assert [(row["baseline"], row["regression_pct"]) for row in summary["comparisons"]] == [("old", 50)]
    assert "Old as old" in notes(summary)


def test_a_zero_baseline_gives_no_number(load):
    (row,) = load(f"{HEAD}\na,w,0\nb,w,5\n")["comparisons"]
    assert (row["verdict"], row["reason"]) == ("no_result", "a has no valid run: its value is zero")


def test_hosts_may_have_different_variants_and_are_never_pooled(load):
    rows = ["x,a,w,1,100", "x,b,w,1,90", "x,b,w,2,90", "y,a,w,1,10", "y,c,w,1,5", "z,b,w,1,1", "z,c,w,1,1"]
    summary = load("\n".join(["host,variant,workload,trial,tps", *rows]), baseline="a")
    found = [(row["host"], row["variant"], row["regression_pct"]) for row in summary["comparisons"]]
    assert found == [("x", "b", 10), ("y", "c", 50), ("z", "b", None), ("z", "c", None)]


@pytest.mark.parametrize(
    ("others", "expected"),
    [("b,w,1,4\nb,w,2,4", 50), ("b,w,1,2\nb,w,1,8\nb,w,2,4", 50), ("b,w,1,1", None), ("b,w,1,1\nb,w,2,", None)],
)
def test_a_suite_is_judged_on_its_geometric_mean_and_only_when_whole(load, others, expected):
    (row,) = load(f"variant,workload,query,seconds\na,w,1,1\na,w,2,4\n{others}\n")["comparisons"]
    assert row["regression_pct"] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names the columns"),
        (HEAD, "it has no runs"),
        (f"{HEAD}\na,w,1", "no host has two variants"),
        ("variant,workload,speed\na,w,1", "need a column 'tps' or 'seconds'"),
        (f"{HEAD},trail\na,w,1,1\na,w,1,2", "Did you mean 'trial'"),
        (f"{HEAD},TPS\na,w,1,1", "two columns 'tps'"),
        (f"{HEAD}\na,w,1\nb,w,fast", "line 3: 'fast' is not a positive number"),
        (f"{HEAD}\na,w,-1", "line 2: '-1' is not a positive number"),
        (f"{HEAD}\na,w,1e999", "line 2: 1e999 is not between"),
        (f'{HEAD}\na,w,1.5\nb,w,"1,5"', "line 3: '1,5' has another decimal mark"),
        (f"{HEAD}\na,w,1,5", "line 2: it has 4 cells"),
        (f'{HEAD}\na,"w,1\nb,w,1', "unexpected end of data"),
        (f"{HEAD}\na,w,1\nTotal,,1", "line 3: its workload is blank"),
        (f"{HEAD}\n{'a' * 201},w,1", "longer than 200"),
        (f"{HEAD},seconds\na,w,1,60", "more than one of tps, seconds"),
        (f"{HEAD},seconds\na,w,1,\nb,w,,1", "line 3: w is in seconds here, but in tps"),
        (f"{HEAD},scale\na,w,1,10\nb,w,1,100", "line 3: w has scale 100 here, but scale 10 at line 2"),
        (f"{HEAD},clients\na,w,1,4\nb,w,1,8", "clients 8 here, but clients 4"),
        (f"{HEAD},round\na,w,1,1\nb,w,1,", "some have none"),
        (f"{HEAD},trial\na,w,1,1\na,w,1,", "no trial in a here"),
        (f"{HEAD},round,trial\na,w,1,1,1\na,w,1,1,2", "two trials in round 1"),
        (f"{HEAD},warmup\na,w,1,perhaps", "warmup is 'perhaps'"),
        (PLAIN.encode("utf-16"), "CSV UTF-8"),
        ({"host/a/w/1/1.log": ""}, "it lies deeper than"),
        ({"a.log": pgbench_log(1)}, "no logs laid out as"),
        ({"a/w.log": pgbench_log(1), "b/w.log": pgbench_log(1, scale=99)}, "b/w.log: w has scale 99 here"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_cause(load, tmp_path, content, message):
    with pytest.raises(Refused, match=f"bench_import: .*{message}"):
        load(content)
    assert not (tmp_path / "results").exists()


def test_a_misspelt_baseline_is_refused_with_the_nearest(load):
    with pytest.raises(Refused, match=r"bench_baseline: .*'bse'. Nearest: base"):
        load(PLAIN, baseline="bse")


@pytest.mark.parametrize(
    ("module", "limit", "content"),
    [(table, "MOST_BYTES", PLAIN), (table, "MOST_ROWS", PLAIN), (logs, "MOST_FILES", {"a/w.log": "", "b/w.log": ""})],
)
def test_limits(load, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(Refused, match="limit"):
        load(content)


def test_logs_of_both_tools_are_read_and_kept(load, tmp_path):
    files = {
        f"{name}/read/boot{n}/1.log": pgbench_log(tps + n) for name, tps in (("a", 998), ("b", 898)) for n in (1, 2, 3)
    }
    files |= {"a/documents.log": arangobench_log(2) + arangobench_log(8), "b/documents/1.txt": arangobench_log(5)}
    files |= {"b/documents/2.txt": "", "b/read/boot1/2.log": pgbench_log(5) + "Run was aborted", "README": "mine"}
    summary = load(files)
    found = [
        (row["workload"], row["unit"], round(row["regression_pct"]), row["verdict"], row["runs"]["rejected"])
        for row in summary["comparisons"]
    ]
    assert found == [("documents", "seconds", 20, "unreplicated", 1), ("read", "tps", 10, "slower", 1)]
    assert "README" in notes(summary)
    shutil.rmtree(tmp_path / "source")
    assert summarize(stored.load(tmp_path / "results", {})) == summary


def test_a_second_import_is_reported_and_the_first_is_kept(load, tmp_path):
    load(PLAIN)
    second = load(f"{HEAD}\na,w,2\nb,w,1\n")
    assert summarize(stored.load(tmp_path / "results", {})) == second
    assert (tmp_path / "results/imports/00001/source").read_text() == PLAIN


def test_an_import_never_goes_into_a_campaigns_folder(load, tmp_path):
    (tmp_path / "results/hosts").mkdir(parents=True)
    with pytest.raises(Refused, match="holds a campaign"):
        load(PLAIN)


def test_data_egrets_published_percentages(load, samples):
    published = {
        "pti-pcid": [4.9, 3.7, 4.0],
        "pti-nopcid": [10.5, 7.0, 7.9],
        "nopti-pcid": [2.4, 1.8, 1.3],
        "nopti-nopcid": [1.7, 2.1, 1.4],
    }
    rows = load(samples / "results/dataegret.csv", baseline="old-kernel")["comparisons"]
    found = {name: [round(row["regression_pct"], 1) for row in rows if row["variant"] == name] for name in published}
    assert found == published


@pytest.mark.parametrize("name", ["pgbench", "dbt3"])
def test_one_boot_per_variant_is_unreplicated(load, samples, name):
    summary = load(samples / f"results/2ndquadrant-{name}.csv", baseline="noretpoline-nopti-nopcid")
    assert {row["verdict"] for row in summary["comparisons"]} == {"unreplicated"}
    assert len(summary["hosts"]) == 2


def test_a_recorded_campaigns_samples_give_its_percentages(load):
    folder = Path(__file__).parents[2] / "fixtures/format1"
    campaigns = load_campaigns(folder)
    rows = load(sample_file.render(summarize(campaigns), campaigns))["comparisons"]
    recorded = json.loads((folder / "summary.json").read_text())["comparisons"]
    assert {row["variant"]: row["regression_pct"] for row in rows} == pytest.approx(
        {row["variant"]: row["regression_pct"] for row in recorded}, abs=1e-3
    )
