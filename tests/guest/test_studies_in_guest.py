"""Each study, shrunk, from its preset to a summary. ArangoDB is the double."""

import pytest
from support import arangodb_double
from support.lab import Lab

MATRICES = {"last_update": (2, 1), "arangodb": (2, 20), "dataegret": (5, 3), "nordeus": (6, 6), "2ndquadrant": (6, 8)}


def give_it_a_previous_kernel(guest):
    """Logs an earlier release as once installed. The campaign then fetches it."""
    running = guest.ssh("uname -r")
    series = running.rsplit("-", 3)[0]
    packages = guest.ssh(f"apt-cache pkgnames linux-image-{series}- | grep -- '[0-9]-cloud-amd64$' | sort -V").split()
    previous = packages[packages.index(f"linux-image-{running}") - 1]
    guest.ssh(f"echo '2020-01-01 00:00:00 install {previous}:amd64 <none> 6.1' >> /var/log/dpkg.log")
    return previous.removeprefix("linux-image-")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One guest for all, so that data sets are loaded once."""
    lab = Lab(tmp_path_factory.mktemp("studies"))
    try:
        yield lab, give_it_a_previous_kernel(lab.add_guest())
    finally:
        lab.close()


@pytest.mark.slow
@pytest.mark.parametrize("study", MATRICES)
def test_a_shrunk_study_runs_to_a_summary(shared, study):
    lab, previous = shared
    lab.results = lab.folder / study
    package = {"bench_arangodb": arangodb_double.build(lab.folder, "3.3.2", "deb")} if study == "arangodb" else {}
    lab.run(
        "full_matrix",
        bench_study=study,
        bench_study_size=0.0001,
        bench_min_rounds=1,
        bench_max_rounds=1,
        bench_runs=1,
        bench_resume="never",
        **package,
    )

    summary = lab.summary()
    host = summary["hosts"]["lab1"]
    variants, workloads = MATRICES[study]
    # The emulated CPU has no IBRS, so that variant must not be measured.
    unprovable = {"ibrs"} if study == "nordeus" else set()
    assert summary["complete"]
    assert host["restored"]
    assert len(host["variants"]) == variants
    assert {name for name, variant in host["variants"].items() if variant["status"] == "failed"} == unprovable
    measured = [each for each in summary["comparisons"] if each["value"] and each["baseline_value"]]
    assert len(measured) == (variants - 1 - len(unprovable)) * workloads
    if study != "2ndquadrant":
        assert previous in {trial["state"].get("kernel") for trial in lab.trials()}
