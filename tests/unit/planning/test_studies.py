import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import studies
from hypothesis import given
from hypothesis import strategies as st


def expand(name, state=(), hardware=(), facts=(), **settings):
    host = {
        "hardware": {"architecture": "x86_64", "virtual": False, **dict(hardware)},
        "state": {"cpu_flags": "pcid ibrs", **dict(state)},
        "cmdline": "ro quiet",
        "os_family": "Debian",
        "cpu_vendor": "intel",
        **dict(facts),
    }
    return studies.expand({"bench_study": name} | {f"bench_{key}": value for key, value in settings.items()}, host)


def variants(study, key):
    return {variant["name"]: variant.get(key) for variant in study["bench_variants"]}


def columns(study, *keys):
    return [tuple(workload.get(key) for key in keys) for workload in study["bench_workloads"]]


def says(study, words):
    return any(words in note for note in study["notes"])


def test_2ndquadrant():
    study = expand("2ndquadrant")
    lines = variants(study, "cmdline")
    assert sorted(lines.values()) == sorted(
        [f"spectre_v2={retpoline}", *pti]
        for retpoline in ("retpoline", "off")
        for pti in (["nopti", "nopcid"], ["pti=on", "nopcid"], ["pti=on"])
    )
    assert lines[study["bench_baseline"]] == ["spectre_v2=off", "nopti", "nopcid"]
    assert columns(study, "tool", "mode", "protocol", "scale", "clients", "threads", "seconds") == [
        ("pgbench", "select-only", "simple", [100, 1000, 10000], 16, 16, 1800),
        ("pgbench", "simple-update", "simple", [100, 1000, 10000], 16, 16, 3600),
        ("tpch", None, None, [10, 50], None, None, None),
    ]


def test_2ndquadrant_has_its_studys_server():
    read_only, read_write, queries = (workload["settings"] for workload in expand("2ndquadrant")["bench_workloads"])
    assert read_only == read_write
    assert [read_write[name] for name in ("shared_buffers", "checkpoint_timeout", "max_wal_size")] == [
        "4GB",
        "15min",
        "32GB",
    ]
    assert queries == {"shared_buffers": "4GB", "work_mem": "128MB", "max_parallel_workers_per_gather": 0}


@pytest.mark.parametrize("name", ["2ndquadrant", "dataegret", "nordeus", "arangodb"])
def test_no_study_gets_a_warm_up_that_it_did_not_have(name):
    for tool, seconds, warmup in columns(expand(name), "tool", "warmup_seconds", "warmup"):
        assert {"pgbench": seconds == 0, "arangobench": warmup is False, "tpch": True}[tool]


def test_nordeus_starts_cold():
    assert set(columns(expand("nordeus"), "drop_caches", "prewarm", "warmup_seconds")) == {(True, False, 0)}


def test_a_shrunk_query_suite_fits_a_small_host():
    queries = expand("2ndquadrant", study_size=0.0001)["bench_workloads"][-1]
    assert queries["settings"] == {"shared_buffers": "16MB", "work_mem": "4MB", "max_parallel_workers_per_gather": 0}


def test_dataegret():
    study = expand("dataegret")
    assert variants(study, "kernel")[study["bench_baseline"]] == "previous"
    assert list(variants(study, "cmdline").values()) == [
        None,
        ["pti=on"],
        ["pti=on", "nopcid"],
        ["nopti"],
        ["nopti", "nopcid"],
    ]
    keys = ("mode", "scale", "seconds", "threads", "protocol", "clients", "statement_latencies", "prewarm")
    assert columns(study, *keys) == [("select-only", 1700, 900, 4, "prepared", 12, True, True)]
    settings = study["bench_workloads"][0]["settings"]
    assert (settings["shared_buffers"], settings["checkpoint_timeout"]) == (["1GB", "8GB", "28GB"], "1h")


def test_nordeus_on_red_hat():
    study = expand(
        "nordeus",
        state={"pti_enabled": "1", "ibrs_enabled": "1", "ibpb_enabled": "1"},
        facts={"os_family": "RedHat"},
        study_versions={"microcode": "2.1-22.2.el7", "firmware": "20170606-57.gitc990aae.el7"},
    )
    switches = ["".join(runtime.values()) for runtime in variants(study, "runtime").values() if runtime]
    assert switches == ["000", "100", "010", "001", "111"]
    assert variants(study, "kernel")[study["bench_baseline"]] == "previous"
    assert study["bench_cmdline"] == ["mem=32G"]
    assert study["bench_packages"] == {"microcode_ctl": "2.1-22.2.el7", "linux-firmware": "20170606-57.gitc990aae.el7"}
    assert columns(study, "mode", "scale", "seconds", "vacuum_full", "drop_caches") == [
        (mode, [1000, 9000], 3600, True, True) for mode in ("write-only", "tpcb-like", "select-only")
    ]
    assert not says(study, "Nothing is pinned")


def test_nordeus_never_writes_a_read_only_switch():
    study = expand("nordeus", state=dict.fromkeys(["pti_enabled", "ibrs_enabled", "ibpb_enabled", "retp_enabled"], "1"))
    assert len(study["bench_variants"]) == 6
    assert "ibpb_enabled" not in str(study["bench_variants"])
    assert says(study, "never alone")


def test_nordeus_without_switches_uses_parameters_and_proves_ibrs():
    study = expand("nordeus", facts={"cpu_vendor": "amd"})
    assert not any(variants(study, "runtime").values())
    assert len({str(line) for line in variants(study, "cmdline").values()}) == 6
    assert variants(study, "expect")["ibrs"] == {"spectre_v2": "Mitigation: IBRS"}
    assert says(study, "nearest boot parameters")
    assert says(study, "no IBRS")
    assert not says(expand("nordeus"), "no IBRS")


def test_arangodb():
    study = expand("arangodb")
    assert variants(study, "kernel") == {"old_kernel": "previous", "new_kernel": None}
    assert study["bench_runs"] == 20
    assert columns(study, "engine", "test_case", "requests", "complexity") == 10 * [
        (["mmfiles", "rocksdb"], "document", 500000, 10)
    ]
    cases = columns(study, "batch_size", "concurrency", "async")
    assert len(set(cases)) == 10
    assert [set(values) for values in zip(*cases, strict=True)] == [{None, 2, 4, 128}, {1, 2, 8}, {None, True}]


@pytest.mark.parametrize(("version", "cases", "note"), [("3.7.0", 10, "no MMFiles"), ("3.12.3", 5, "left out")])
def test_arangodb_leaves_out_what_the_package_lacks(version, cases, note):
    study = expand("arangodb", arangodb={"file": f"arangodb3-linux-{version}.tar.gz"})
    assert columns(study, "engine") == cases * [("rocksdb",)]
    assert says(study, note)


def test_last_update_tells_the_kernel_from_the_microcode():
    study = expand("last_update", facts={"cpu_vendor": "amd"})
    older = {variant["name"]: sorted(variant.keys() - {"name"}) for variant in study["bench_variants"]}
    assert [(older[each["variant"]], older[each["baseline"]]) for each in study["bench_comparisons"]] == [
        ([], ["kernel", "packages"]),
        ([], ["kernel"]),
        ([], ["packages"]),
    ]
    assert variants(study, "packages")["before"] == {"amd64-microcode": "previous_or_current"}


@pytest.mark.parametrize(
    "host",
    [
        {"hardware": {"virtual": True}},
        {"facts": {"cpu_vendor": "other"}},
        {"study_versions": {"old_microcode": "none"}},
    ],
)
def test_last_update_without_microcode_compares_kernels(host):
    assert expand("last_update", **host)["bench_variants"] == [
        {"name": "before", "kernel": "previous"},
        {"name": "today"},
    ]


def test_versions_replace_the_defaults():
    study = expand("dataegret", study_versions={"old_kernel": "6.1.0-1-amd64", "new_kernel": "6.1.0-2-amd64"})
    assert list(variants(study, "kernel").values()) == ["6.1.0-1-amd64"] + 4 * ["6.1.0-2-amd64"]


def test_the_hosts_own_mitigation_parameters_are_dropped():
    study = expand("dataegret", facts={"cmdline": "ro mitigations=off nopti"})
    assert variants(study, "cmdline_remove")["pti_pcid"] == ["mitigations", "nopti"]
    assert variants(study, "cmdline_remove")["nopti_pcid"] == ["mitigations"]
    assert "cmdline_remove" not in str(expand("last_update", facts={"cmdline": "mitigations=off"}))


@pytest.mark.parametrize(
    ("name", "given", "problem"),
    [
        ("../model", {}, "bench_study: '../model' is not one of 2ndquadrant"),
        ("dataegret", {"study_versions": {"kernel": "x"}}, "bench_study_versions.kernel: dataegret takes only"),
        ("dataegret", {"study_size": 0}, "bench_study_size"),
        ("dataegret", {"study_size": 1.5}, "bench_study_size"),
        ("nordeus", {"hardware": {"architecture": "aarch64"}}, "this host is aarch64"),
        ("nordeus", {"facts": {"cpu_vendor": "other"}, "study_versions": {"microcode": "1"}}, "no microcode package"),
    ],
)
def test_refusals(name, given, problem):
    with pytest.raises(Refused, match=problem):
        expand(name, **given)


def test_shrinking():
    assert columns(expand("2ndquadrant", study_size=0.001), "scale", "seconds", "clients") == [
        ([1, 2, 10], 2, 2),
        ([1, 2, 10], 4, 2),
        ([0.01, 0.05], None, None),
    ]
    dataegret = expand("dataegret", study_size=0.01)
    assert dataegret["bench_workloads"][0]["settings"]["shared_buffers"] == ["16MB", "82MB", "287MB"]
    assert says(dataegret, "Shrunk to 0.01")
    assert expand("nordeus", study_size=0.125)["bench_cmdline"] == ["mem=4096M"]
    arangodb = expand("arangodb", study_size=0.1)
    assert (arangodb["bench_runs"], set(columns(arangodb, "requests"))) == (2, {(50000,)})


@given(st.sampled_from(studies.NAMES), st.floats(1e-12, 1))
def test_no_size_collapses_the_matrix(name, size):
    def shape(study):
        return [
            (workload["name"], key, len(set(values)))
            for workload in study["bench_workloads"]
            for key, values in (workload | workload.get("settings", {})).items()
            if isinstance(values, list)
        ]

    full, small = expand(name), expand(name, study_size=size)
    assert shape(small) == shape(full)
    assert small["bench_variants"] == full["bench_variants"]


def test_only_last_update_leaves_the_workloads_to_the_user():
    own = [{"name": "mine", "tool": "pgbench"}]
    assert "bench_workloads" not in expand("last_update", workloads=own, study_size=0.5)
    assert columns(expand("dataegret", workloads=own), "scale") == [(1700,)]
