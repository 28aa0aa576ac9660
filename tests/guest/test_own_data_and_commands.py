"""On a dedicated host: a database of the owner's in the work folder, and the owner's own benchmark."""

import pytest
import yaml
from support.faults import DEFAULT, NOPTI, campaign
from support.lab import REPO

pytestmark = pytest.mark.slow

AS_POSTGRES = "cd /; setpriv --reuid postgres --regid postgres --clear-groups /usr/lib/postgresql/15/bin/"


def test_a_live_cluster_in_the_work_folder_is_refused_and_untouched(lab, guest):
    for name in ("pg", "data"):
        cluster = f"/srv/{name}"
        guest.ssh(f"install -d -o postgres {cluster}; {AS_POSTGRES}initdb -N {cluster}")
        guest.ssh(f"{AS_POSTGRES}pg_ctl start -D {cluster} -l {cluster}/log -o '-h \"\" -k /tmp'")
        look = f"cat {cluster}/postmaster.pid; ls {cluster}; {AS_POSTGRES}psql -h /tmp -Atc 'SELECT 1'"
        before = guest.ssh(look)

        refusal = lab.run("full_matrix", succeeds=False, **campaign(DEFAULT, NOPTI), bench_data_dir="/srv")
        assert f"{cluster} holds files that are not ours" in refusal
        assert "another database would run with the mitigations off: a postgres process" in refusal
        lab.run("restore", succeeds=name == "pg", bench_data_dir="/srv", bench_remove_data=True)
        assert guest.ssh(look) == before
        assert guest.boots() == 1
        guest.ssh(f"{AS_POSTGRES}pg_ctl stop -D {cluster}; rm -r /srv/*")


def test_the_redis_example_runs_across_reboots(lab, guest):
    guest.ssh("DEBIAN_FRONTEND=noninteractive apt-get install --yes redis-server redis-tools")
    (workload,) = yaml.safe_load((REPO / "docs/examples/redis.yml").read_text())["bench_workloads"]
    # Emulation is too slow for the example's counts.
    workload |= {
        key: workload[key].replace("0000 ", "000 ").replace("-n 20000", "-n 2000") for key in ("warmup", "run")
    }
    settings = campaign(DEFAULT, NOPTI, rounds=3, bench_workloads=[workload], bench_hold_units=["redis-server.service"])
    lab.run("full_matrix", **settings)

    (row,) = lab.summary()["comparisons"]
    assert row["ci_low"] < row["regression_pct"] < row["ci_high"]
    assert lab.summary()["hosts"]["lab1"]["restored"]
    assert guest.boots() == 8
    assert guest.ssh("ps -o user= -C redis-server") == "redis"
