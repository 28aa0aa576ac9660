"""What the PostgreSQL roles do only with consent."""

import pytest

pytestmark = pytest.mark.slow

PROVIDE = [{"include_role": {"name": "perflab.mitigations.postgresql"}}]


def test_an_installation_creates_no_cluster(lab, guest):
    guest.ssh("DEBIAN_FRONTEND=noninteractive apt-get purge --yes 'postgresql*' python3-psycopg2")
    guest.ssh("rm -rf /etc/postgresql-common")
    refusal = lab.run_tasks(PROVIDE, succeeds=False, bench_dedicated_host=False)
    assert "postgresql_bin_dir" in refusal
    assert "psycopg2" in refusal

    lab.run_tasks(PROVIDE)
    assert guest.ssh("ls /usr/lib/postgresql/*/bin/pgbench")
    assert guest.ssh("pg_lsclusters --no-header; ls /etc/postgresql-common/createcluster.d") == ""
    assert "changed=0" in lab.run_tasks(PROVIDE)


def test_dropped_caches_make_a_run_read_the_disk(lab, guest):
    read = {"tool": "pgbench", "scale": 1, "seconds": 2, "warmup_seconds": 0}
    lab.run(
        "full_matrix",
        bench_cmdline=[],
        bench_variants=[{"name": "one"}, {"name": "other"}],
        bench_baseline="one",
        bench_workloads=[{"name": "warm", **read}, {"name": "cold", "drop_caches": True, "vacuum_full": True, **read}],
        bench_runs=1,
        bench_min_rounds=1,
        bench_max_rounds=1,
    )
    runs = lab.trials()[0]["runs"]
    assert runs["cold"][0]["counters"]["read_bytes"] > 1000 + runs["warm"][0]["counters"]["read_bytes"]
