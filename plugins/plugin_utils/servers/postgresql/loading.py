"""What the role postgresql has to do for some workloads: the data sets to load, and the settings to try."""

from __future__ import annotations

from typing import Any, TypedDict

from ...model.plan import Workload
from ...model.steps import QUICK_SECONDS, Step, call
from ...tools.tpch import suite
from . import config
from .instance import DATABASE, SUPERUSER, Instance, cluster_name, pass_seconds, pristine, server_settings
from .planner import DataSet, Server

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


class Load(TypedDict):
    name: str
    start: list[Step]  # an empty cluster, running
    source: str | None  # a file on the controller that the load needs
    upload: str  # where it goes
    fill: list[Step]  # ends with the server stopped
    abandon: list[Step]


class Provisioning(TypedDict):
    loads: list[Load]
    rehearsal: list[Step]
    stop: list[Step]
    login: dict[str, Any]
    shared_memory_bytes: int


def provisioning(workloads: list[Workload], host: dict[str, Any], generator: str = "") -> Provisioning:
    servers: dict[str, Server] = {workload["name"]: workload["options"]["server"] for workload in workloads}
    data_sets = {cluster_name(host, server["data"]): server["data"] for server in servers.values()}
    return {
        "loads": [_load(host, data, generator) for name, data in data_sets.items() if name not in host["sizes"]],
        "rehearsal": _rehearsal(host, servers),
        "stop": [Instance(host, "").stop()],
        "login": {"socket": host["run"], "port": host["port"], "user": SUPERUSER, "database": DATABASE},
        "shared_memory_bytes": max(
            (config.shared_memory_bytes(server["tuned"] | server["own"]) for server in servers.values()), default=0
        ),
    }


def _rehearsal(host: dict[str, Any], servers: dict[str, Server]) -> list[Step]:
    """Start once with each set of the user's settings: a missing library or a conflict shows only then."""
    distinct = {config.render(server["own"]): name for name, server in servers.items() if server["own"]}
    steps: list[Step] = []
    for name in distinct.values():
        instance = pristine(host, servers[name])
        # Huge pages are reserved later, in each trial.
        settings = server_settings(host, servers[name]) | {"huge_pages": "try"}
        start, confirm = instance.start()
        confirm["name"] = f"bench_workloads[{name}]: try the server settings"
        steps += [instance.prepare(settings, {}), start, confirm, instance.stop()]
    return steps


def _load(host: dict[str, Any], data: DataSet, generator: str) -> Load:
    instance = Instance(host, "loading")
    timeout = 20 * pass_seconds(data)
    upload = f"{instance.cluster}/{UPLOAD}"
    initdb = ["initdb", "--username", SUPERUSER, "--auth=trust", "--encoding=UTF8", "--no-locale", "-N"]
    return {
        "name": data["name"],
        "start": [
            instance.prepare(_loading_settings(host["memory_bytes"]), {}),
            instance.empty(),
            instance.program("initdb", initdb, 2 * QUICK_SECONDS),
            *instance.start(),
        ],
        "source": suite.generator(generator) if data["kind"] == "tpch" else data["file"],
        "upload": upload,
        "fill": [
            *_fill(instance, data, upload, timeout),
            call("remove the upload", "system.files.remove", path=upload),
            # Frozen, so that no later read has hint bits to write, and autovacuum finds nothing to do.
            instance.sql("vacuum", "VACUUM (FREEZE, ANALYZE)", timeout),
            instance.sql("checkpoint", "CHECKPOINT", timeout),
            instance.stop(),
            call(
                "keep the data",
                "servers.postgresql.clusters.publish",
                timeout,
                cluster=instance.cluster,
                pristine=Instance(host, cluster_name(host, data)).cluster,
            ),
        ],
        "abandon": [instance.stop(discard=True), instance.remove()],
    }


def _fill(instance: Instance, data: DataSet, upload: str, timeout: int) -> list[Step]:
    if data["kind"] == "pgbench":
        return [instance.program("load", ["pgbench", "-i", "-q", "-n", "-s", str(data["scale"])], timeout)]
    if data["kind"] == "tpch":
        statements = suite.load_statements(f"./{UPLOAD}", data["scale"] or 1)
        return [instance.sql(name, statement, timeout) for name, statement in statements.items()]
    if str(data["file"]).endswith(".sql"):
        restore = instance.psql("restore the dump", ["-o", "/dev/null", "-f", upload], timeout)
    else:
        strangers = ["--no-owner", "--no-privileges", "--no-tablespaces"]
        argv = ["pg_restore", "--exit-on-error", *strangers, "--dbname", DATABASE, upload]
        restore = instance.program("restore the dump", argv, timeout)
    return [restore, instance.sql("check the dump", CHECK_DUMP)]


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
