import os
import pwd
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.agent.steps import StepFailed
from ansible_collections.perflab.mitigations.plugins.module_utils.system import processes
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import InvalidRun
from support.lab import wait_for
from support.postgres import Bench, workload

QUICK = {"scale": 1, "seconds": 1, "warmup_seconds": 0}
READ = workload("read", **QUICK)
WRITE = workload("write", mode="tpcb-like", **QUICK)
BUSY = "DO $$ BEGIN WHILE clock_timestamp() < now() + '60 s' LOOP END LOOP; END $$"
# Each row with its place on disk and the transaction that wrote it.
FINGERPRINT = " UNION ALL ".join(
    f"SELECT count(*), md5(string_agg(concat(ctid, xmin, t), '' ORDER BY ctid)) FROM pgbench_{table} AS t"
    for table in ("accounts", "branches", "tellers", "history")
)


@pytest.fixture(scope="module")
def bench():
    with Bench() as bench:
        bench.provision(READ, WRITE)
        yield bench


def start(bench, chosen):
    steps = bench.steps(chosen)
    bench.execute(steps["setup"])
    return steps


def is_alive(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_provisioning_again_changes_nothing_and_stops_a_leftover_server(bench):
    start(bench, READ)
    pid = bench.postmaster()
    assert "changed=0" in bench.provision(READ, WRITE)
    assert not is_alive(pid)


def test_two_write_trials_start_from_identical_data(bench):
    steps = start(bench, WRITE)
    first = bench.sql(FINGERPRINT)
    bench.execute(steps["run"])
    assert bench.sql(FINGERPRINT) != first
    bench.execute(steps["teardown"])
    assert [path.name for path in Path(bench.host["folder"]).glob("[!.]*")] == list(bench.host["sizes"])

    start(bench, WRITE)
    assert bench.sql(FINGERPRINT) == first


@pytest.mark.parametrize("chosen", [READ, WRITE], ids=["read", "write"])
@pytest.mark.parametrize("victim", ["postmaster", "keeper"])
def test_a_trial_follows_a_killed_server_whose_backend_was_busy(bench, chosen, victim):
    steps = start(bench, chosen)
    first = bench.sql(FINGERPRINT)
    bench.execute(steps["run"])
    with subprocess.Popen([*bench.command("psql"), "-c", BUSY], stderr=subprocess.DEVNULL):
        backend = wait_for(lambda: bench.sql("SELECT pid FROM pg_stat_activity WHERE query LIKE 'DO%'"), 30, 0.05)
        postmaster = bench.postmaster()
        os.kill(processes.find(postmaster).parent if victim == "keeper" else postmaster, signal.SIGKILL)
        start(bench, chosen)
    assert not is_alive(backend)
    assert not is_alive(postmaster)
    assert bench.sql(FINGERPRINT) == first


def test_a_stranger_with_the_old_pid_is_left_alone(bench):
    steps = start(bench, READ)
    pid_file = Path(bench.sql("SHOW data_directory"), "postmaster.pid")
    note = bench.work / "home/servers/postgresql.json"
    stale, noted, pid = pid_file.read_text().split("\n"), note.read_text(), bench.postmaster()
    bench.execute(steps["teardown"])
    user = bench.host["user"] if os.geteuid() == 0 else None
    with subprocess.Popen(["sleep", "60"], user=user) as stranger:
        pid_file.write_text("\n".join([str(stranger.pid), *stale[1:]]))
        note.write_text(noted.replace(f'"{pid}"', f'"{stranger.pid}"'))
        bench.execute(steps["teardown"])
        assert bench.measure(READ).value > 0
        assert stranger.poll() is None
        stranger.kill()


def test_the_instance_is_private(bench):
    start(bench, READ)
    owner = pwd.getpwnam(bench.host["user"]).pw_uid
    assert Path(f"/proc/{bench.postmaster()}").stat().st_uid == owner != 0
    assert bench.sql("SHOW listen_addresses") == ""
    for folder in (Path(bench.host["run"]), Path(bench.sql("SHOW data_directory"))):
        assert (folder.stat().st_uid, stat.S_IMODE(folder.stat().st_mode)) == (owner, 0o700)


def test_settings_reach_the_server_as_text(bench, tmp_path):
    text = "it's \\ {{ x }} $(id) # \nport = 1"
    conf = tmp_path / "postgresql.conf"
    conf.write_text("listen_addresses = '*'\nwork_mem = 7MB\ntemp_buffers = 9MB\n")
    settings = {"work_mem": "5MB", "enable_seqscan": False, "my.note": text}
    chosen = workload("own", campaign={"config_file": str(conf)}, settings=settings, **QUICK)
    bench.provision(chosen)
    start(bench, chosen)
    names = ("work_mem", "temp_buffers", "enable_seqscan", "my.note", "listen_addresses", "shared_buffers")
    assert [bench.sql(f"SHOW {name}") for name in names] == ["5MB", "9MB", "off", text, "", "256MB"]


def test_the_huge_pages_reserve_is_what_the_server_maps_with_its_lock_tables(bench, monkeypatch):
    chosen = workload("locks", settings={"max_locks_per_transaction": 4096, "max_connections": 300}, **QUICK)
    monkeypatch.setattr(bench, "variables", {"bench_tuning": {"huge_pages": True}})
    bench.provision(READ, chosen)
    start(bench, chosen)
    asked = int(bench.sql("SELECT pg_size_bytes(current_setting('shared_memory_size'))"))
    assert 1.5 * 256 * 2**20 < asked <= int(bench.provisioned["shared_memory_bytes"]) < 1.02 * asked


def test_settings_that_keep_the_server_from_starting_fail_provisioning(bench):
    chosen = workload("broken", settings={"shared_preload_libraries": "no_such_library"}, **QUICK)
    output = bench.provision(chosen, succeeds=False, rehearse=True)
    assert "bench_workloads[broken]" in output
    assert "no_such_library" in output


@pytest.mark.parametrize(("prewarm", "warm"), [(None, True), (False, False)])
def test_prewarm_fills_shared_buffers(bench, prewarm, warm):
    start(bench, workload("read", prewarm=prewarm, **QUICK))
    plan = bench.sql("EXPLAIN (ANALYZE, BUFFERS) SELECT sum(abalance) FROM pgbench_accounts").partition("Planning")[0]
    assert ("read=" not in plan) == warm


def test_vacuum_full_rewrites_a_copy(bench):
    where = "SELECT pg_relation_filenode('pgbench_accounts')"
    start(bench, workload("full", vacuum_full=True, **QUICK))
    rewritten = bench.sql(where)
    start(bench, READ)
    assert bench.sql(where) != rewritten


@pytest.mark.parametrize(("mode", "updates", "selects"), [("simple-update", 1, 1), ("write-only", 3, 0)])
def test_modes_run_their_statements(bench, mode, updates, selects):
    measured = bench.measure(workload("mode", mode=mode, statement_latencies=True, protocol="simple", **QUICK))
    assert [sum(verb in name for name in measured.details) for verb in ("UPDATE", "SELECT")] == [updates, selects]
    assert measured.notes == ["the run spans no checkpoint"]


def test_a_rate_is_judged_on_cpu_time_or_latency(bench):
    cpu = bench.measure(workload("cpu", rate=100, reconnect=True, **QUICK))
    assert cpu.value == cpu.details["cpu_ms"]
    latency = bench.measure(workload("latency", rate=300, metric="latency_p95", **QUICK))
    assert latency.details["latency_p50_ms"] < latency.value <= latency.details["latency_p99_ms"]


def test_scripts_run_by_weight_and_a_checkpoint_is_noticed(bench, tmp_path):
    (tmp_path / "often.sql").write_text("SELECT '{{1,2},{3,4}}'::int[], :scale;")
    (tmp_path / "rarely.sql").write_text("CHECKPOINT;")
    scripts = [{"file": str(tmp_path / "often.sql"), "weight": 5}, {"file": str(tmp_path / "rarely.sql")}]
    chosen = workload("own", scripts=scripts, protocol="simple", **QUICK)
    assert bench.measure(chosen).notes == []
    assert "weight: 5" in bench.trial(chosen)["runs"][0]["steps"]["pgbench"]["output"]


def test_scripts_declared_read_only_cannot_spoil_the_pristine_data(bench, tmp_path):
    (tmp_path / "write.sql").write_text("DELETE FROM pgbench_tellers;")
    steps = start(bench, workload("own", scripts=[{"file": str(tmp_path / "write.sql")}], read_only=True, **QUICK))
    with pytest.raises(StepFailed, match="read-only transaction"):
        bench.execute(steps["run"])
    assert bench.sql("SELECT count(*) FROM pgbench_tellers") == "10"


@pytest.mark.parametrize(("name", "form"), [("shop.sql", "plain"), ("shop.dump", "custom")])
def test_a_dump_serves_the_users_own_queries(bench, tmp_path, name, form):
    start(bench, WRITE)
    bench.sql("CREATE TABLE shop AS SELECT generate_series(1, 1000) AS item")
    bench.client("pg_dump", "--table=shop", f"--format={form}", f"--file={tmp_path / name}")
    (tmp_path / "good.sql").write_text("SELECT 1 / (count(*) = 1000)::int FROM shop")
    (tmp_path / "bad.sql").write_text("SELECT * FROM warehouse")
    good, bad = (
        workload(query, "tpch", dump=str(tmp_path / name), query_files=[str(tmp_path / f"{query}.sql")])
        for query in ("good", "bad")
    )
    bench.provision(good, bad)
    assert bench.measure(good).value > 0
    with pytest.raises(InvalidRun, match=r"bad failed.*warehouse"):
        bench.measure(bad)


def test_a_failed_load_leaves_nothing_and_a_half_loaded_one_is_redone(bench, tmp_path):
    (tmp_path / "broken.sql").write_text("CREATE UNLOGGED TABLE shop AS SELECT 1 AS item;\n")
    (tmp_path / "script.sql").write_text("SELECT 1;")
    broken = workload("broken", dump=str(tmp_path / "broken.sql"), scripts=[{"file": str(tmp_path / "script.sql")}])
    folder = Path(bench.host["folder"])
    before = set(folder.iterdir())
    assert "--no-unlogged-table-data" in bench.provision(broken, succeeds=False)
    assert set(folder.iterdir()) == before

    (folder / "loading").mkdir()
    (folder / "loading" / "PG_VERSION").write_text("cut short")
    larger = workload("larger", scale=2)
    bench.provision(larger)
    start(bench, larger)
    assert bench.sql("SELECT count(*) FROM pgbench_accounts") == "200000"


@pytest.mark.parametrize("read_only", [True, False])
def test_a_run_counts_only_what_follows_its_warm_up(bench, tmp_path, read_only):
    # Ten transactions a second at most, however fast or busy this machine is.
    (tmp_path / "slow.sql").write_text("SELECT pg_sleep(0.1);")
    keys = {"scale": 1, "clients": 1, "seconds": 2, "warmup_seconds": 2, "read_only": read_only}
    assert 8 < bench.measure(workload("slow", scripts=[{"file": str(tmp_path / "slow.sql")}], **keys)).value < 10.8
