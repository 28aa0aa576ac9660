"""What can fail without a reboot fails before the first trial, and leaves no campaign open."""

import json
import resource
import subprocess
from pathlib import Path

import pytest
from support.postgres import Bench, workload


def is_open(variables):
    return Path(variables["bench_data_dir"], "home/open-campaign").exists()


def test_a_script_that_needs_the_search_path_that_its_dump_lost(start, tmp_path, variables, monkeypatch):
    # Meant for another database, these once failed the loading.
    monkeypatch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
    monkeypatch.setenv("PGHOSTADDR", "127.0.0.1")
    (tmp_path / "shop.sql").write_text("CREATE SCHEMA shop; CREATE TABLE shop.item AS SELECT 1 AS id;")
    (tmp_path / "often.sql").write_text("SELECT 1;")
    (tmp_path / "rarely.sql").write_text("SELECT * FROM item;")
    scripts = [{"file": "often.sql", "weight": 100_000}, {"file": "rarely.sql"}]
    output = start(
        bench_workloads=[{"name": "shop", "tool": "pgbench", "dump": "shop.sql", "scripts": scripts}]
    ).finish(False)
    assert 'relation "item" does not exist' in output
    assert "A dump does not bring its database's search_path" in output
    assert " round 1 " not in output
    assert not is_open(variables)
    assert not list(tmp_path.glob("results/*/hosts/*/plan.json"))


@pytest.mark.skipif("HugePages_Total:       0" not in Path("/proc/meminfo").read_text(), reason="has huge pages")
def test_huge_pages_that_nobody_has_reserved(start, variables):
    output = start("plan", bench_postgresql={"settings": {"huge_pages": "on"}}).finish(succeeds=False)
    assert "bench_tuning.huge_pages: true" in output


def test_more_clients_than_a_session_may_open_files():
    many = workload("many", scale=1, clients=1100, seconds=1, warmup_seconds=0)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limits[1]))
    try:
        with Bench() as bench:
            bench.provision(many, rehearse=True)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.mark.parametrize("name", ["pg", "data"])
def test_a_live_cluster_in_the_work_folder_is_refused_and_untouched(start, variables, name):
    with Bench() as bench:
        read = workload("read", scale=1)
        bench.provision(read)
        bench.execute(bench.steps(read)["setup"])
        theirs = Path(variables["bench_data_dir"], name)
        Path(bench.sql("SHOW data_directory")).rename(theirs)
        before = sorted(theirs.iterdir())

        assert f"{theirs} holds files that are not ours" in start().finish(succeeds=False)
        start("restore", bench_remove_data=True).finish(succeeds=name == "pg")
        assert sorted(theirs.iterdir()) == before
        assert bench.sql("SELECT count(*) FROM pgbench_branches") == "1"


def test_secrets_work_on_the_host_and_appear_nowhere_else(start, tmp_path, variables):
    conf = "app.jwt_secret = 'made-up-secret-1'\npgrst.db_uri = 'postgres://someone:made-up-secret-2@db.example.org/shop'\n"
    (tmp_path / "postgresql.conf").write_text(conf)
    # It divides by zero unless the server has all three, and prints one where a user might.
    lengths = " + ".join(f"length(current_setting('{name}'))" for name in ("app.jwt_secret", "pgrst.db_uri", "my.key"))
    (tmp_path / "needs.sql").write_text(
        f"SELECT 1 / ({lengths} = 88)::int;\nDO $$ BEGIN RAISE WARNING '%', current_setting('my.key'); END $$;\n"
    )
    own = {"scripts": [{"file": "needs.sql"}], "protocol": "simple", "rate": 50, "metric": "latency_p50"}
    variables["bench_workloads"][0].update(own, settings={"my.key": "made-up-secret-'3"})
    variables.update(bench_postgresql={"config_file": "postgresql.conf"}, bench_min_rounds=2, bench_max_rounds=2)

    first = start("full_matrix", "-vvv")
    first.wait_for(lambda: list(tmp_path.glob("results/latest/hosts/here/trials/*.json")))
    first.kill()
    (tmp_path / "postgresql.conf").write_text(conf.replace("secret-1", "secret-9"))
    assert "config_file.settings.app.jwt_secret has changed" in start().finish(succeeds=False)
    (tmp_path / "postgresql.conf").write_text(conf)
    start("full_matrix", "-vvv", results_attach_report=True).finish()

    assert json.loads((tmp_path / "results/latest/summary.json").read_text())["comparisons"][0]["value"] > 0
    assert (
        "<hidden: bench_workloads[read].settings.my.key>"
        in (tmp_path / "results/latest/hosts/here/raw/00001.json").read_text()
    )
    places = [*tmp_path.glob("*.log"), tmp_path / "results", variables["bench_data_dir"]]
    assert subprocess.run(["grep", "-rl", "made-up-secret", *places], capture_output=True, text=True).stdout == ""
