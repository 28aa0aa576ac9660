"""Loads a data set into a new cluster. A tool says how to fill it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...model.server import Load, Upload
from ...model.steps import QUICK_SECONDS, Step, call
from .. import lifecycle
from . import config
from .instance import DATABASE, SUPERUSER, Cluster, Host, pass_seconds, pristine
from .planner import DataSet

UPLOAD = "upload"  # in the cluster's folder, which is private and on the data device
CHECK_DUMP = """
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_stat_user_tables) THEN
        RAISE 'the dump made no table here: dump one database, without --create';
    END IF;
    IF EXISTS (SELECT FROM pg_class WHERE relpersistence = 'u' AND relkind = 'r' AND pg_relation_size(oid) > 0) THEN
        RAISE 'a crash would empty the unlogged tables: make them logged, or dump with --no-unlogged-table-data';
    END IF;
END $$
"""

# The steps that fill a running cluster, given a timeout for each.
Fill = Callable[[Cluster, int], list[Step]]


def load(host: Host, data: DataSet, fill: Fill, source: str | None = None) -> Load | None:
    """None if it is loaded already. `source` is a file on the controller that `fill` finds in the cluster as UPLOAD."""
    target = pristine(host, data)
    if target.name in host["sizes"]:
        return None
    if data["file"]:
        fill, source = _restore(data["file"]), data["file"]
    cluster, timeout = Cluster(host, "loading"), 20 * pass_seconds(data["bytes"])
    scratch = replace(cluster.instance(_loading_settings(host["memory_bytes"])), copy_seconds=timeout)
    initdb = ["initdb", "--username", SUPERUSER, "--auth=trust", "--encoding=UTF8", "--no-locale", "-N"]
    upload = f"{cluster.folder}/{UPLOAD}"
    uploads: list[Upload] = [{"source": source, "dest": upload}] if source else []
    begin: list[Step] = [
        {**cluster.program("initdb", initdb, 2 * QUICK_SECONDS), "cwd": "/"},
        *lifecycle.start(scratch),
    ]
    finish = [
        call("remove the upload", "system.files.remove", path=upload),
        # Frozen, so that no later read has hint bits to write, and autovacuum finds nothing to do.
        cluster.sql("vacuum", "VACUUM (FREEZE, ANALYZE)", timeout),
        cluster.sql("checkpoint", "CHECKPOINT", timeout),
        *lifecycle.stop(scratch),
        call("check the shutdown", "servers.postgresql.clusters.confirm_shutdown", cluster=cluster.folder),
    ]
    made = lifecycle.load(data["name"], scratch, target.folder, begin, uploads, [*fill(cluster, timeout), *finish])
    return replace(made, login=login(host) if host["has_prewarm"] else None)


def login(host: Host) -> dict[str, str | int]:
    return {"socket": host["run"], "port": host["port"], "user": SUPERUSER, "database": DATABASE}


def _restore(file: str) -> Fill:
    def steps(cluster: Cluster, timeout: int) -> list[Step]:
        upload = f"{cluster.folder}/{UPLOAD}"
        if file.endswith(".sql"):
            restore = cluster.psql("restore the dump", ["-o", "/dev/null", "-f", upload], timeout)
        else:
            strangers = ["--no-owner", "--no-privileges", "--no-tablespaces"]
            argv = ["pg_restore", "--exit-on-error", *strangers, "--dbname", DATABASE, upload]
            restore = cluster.program("restore the dump", argv, timeout)
        return [restore, cluster.sql("check the dump", CHECK_DUMP)]

    return steps


def _loading_settings(memory_bytes: int) -> dict[str, str]:
    """Fast and unsafe: a load that is cut short is done again."""
    return {
        "fsync": "off",
        "full_page_writes": "off",
        "autovacuum": "off",
        "wal_level": "minimal",
        "max_wal_senders": "0",
        "max_wal_size": "128MB",
        "shared_buffers": "64MB",
        "maintenance_work_mem": f"{min(memory_bytes // 8, config.GB) // config.MB}MB",
    }
