"""The steps that start, prepare and stop a private PostgreSQL instance."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Any

from ...model.steps import QUICK_SECONDS, Step, Steps, call
from . import config
from .planner import DataSet, Server, needs_copy, prewarms

SUPERUSER = "bench"
DATABASE = "postgres"
SLOWEST_BYTES_PER_SECOND = 2 * config.MB
# Our own statements must not be bound by what the user set for the workload.
UNRESTRICTED = "-c default_transaction_read_only=off -c statement_timeout=0"

# Indexes come last, so that they stay in shared_buffers if not everything does.
PREWARM = """
SELECT sum(perflab.pg_prewarm(oid)) FROM (
    SELECT oid FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 'm', 't', 'i') AND relpersistence <> 't'
    ORDER BY relkind = 'i', oid
) AS relations
"""


def pass_seconds(data: DataSet) -> int:
    """A timeout for one pass over the data."""
    return QUICK_SECONDS + data["bytes"] // SLOWEST_BYTES_PER_SECOND


def cluster_name(host: dict[str, Any], data: DataSet) -> str:
    return f"{data['name']}.pg{host['major']}"


@dataclass(frozen=True)
class Instance:
    host: dict[str, Any]  # what the role postgresql found
    folder_name: str

    @property
    def cluster(self) -> str:
        return f"{self.host['folder']}/{self.folder_name}"

    @property
    def identity(self) -> dict[str, str]:
        """How the host tells our processes from any other PostgreSQL's."""
        label = "perflab-" + hashlib.sha256(self.host["run"].encode()).hexdigest()[:12]
        return {"run": self.host["run"], "user": self.host["user"], "label": label}

    def program(self, name: str, argv: list[str], timeout: float, options: str = "") -> Step:
        """One of PostgreSQL's programs, in the run folder, with all it needs to find the instance."""
        environment = {
            "PGDATA": self.cluster,
            "PGHOST": self.host["run"],
            "PGPORT": str(self.host["port"]),
            "PGUSER": SUPERUSER,
            "PGDATABASE": DATABASE,
            "PGCLIENTENCODING": "UTF8",
        }
        return {
            "name": name,
            "argv": [f"{self.host['bin_dir']}/{argv[0]}", *argv[1:]],
            "timeout": timeout,
            "side": "client",
            "user": self.host["user"],
            "cwd": self.host["run"],
            "env": environment | ({"PGOPTIONS": options} if options else {}),
        }

    def psql(self, name: str, arguments: list[str], timeout: float, options: str = UNRESTRICTED) -> Step:
        return self.program(name, ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", *arguments], timeout, options)

    def sql(self, name: str, statement: str, timeout: float = QUICK_SECONDS) -> Step:
        return self.psql(name, ["-c", statement], timeout)

    def prepare(self, settings: dict[str, str], texts: dict[str, str]) -> Step:
        private = {
            "listen_addresses": "",
            "port": str(self.host["port"]),
            "unix_socket_directories": f'"{self.host["run"]}"',
            "unix_socket_permissions": "0700",
        }
        texts = texts | {"server.conf": config.render(settings | private)}
        return call("prepare", "servers.postgresql.server.prepare", **self.identity, cluster=self.cluster, texts=texts)

    def start(self) -> list[Step]:
        # pg_ctl hands -l and -o to a shell, so they hold nothing of the user's.
        options = f"--config-file=server.conf --cluster-name={self.identity['label']}"
        argv = ["pg_ctl", "start", "-w", "-t", str(QUICK_SECONDS), "-l", "server.log", "-o", options]
        start = self.program("start", argv, QUICK_SECONDS + 10)
        start.update({"side": "server", "may_fail": True})
        return [
            start,
            call("confirm start", "servers.postgresql.server.confirm_start", **self.identity, cluster=self.cluster),
        ]

    def stop(self, discard: bool = False) -> Step:
        return call("stop", "servers.postgresql.server.stop", **self.identity, discard=discard)

    def empty(self) -> Step:
        return call("make room", "servers.postgresql.clusters.make_empty", cluster=self.cluster, user=self.host["user"])

    def remove(self) -> Step:
        return call("remove the copy", "system.files.remove_folder", path=self.cluster)


def pristine(host: dict[str, Any], server: Server) -> Instance:
    return Instance(host, cluster_name(host, server["data"]))


def instance_for(host: dict[str, Any], server: Server) -> Instance:
    """A workload that only reads runs on the pristine data itself."""
    return Instance(host, "copy") if needs_copy(server) else pristine(host, server)


def server_settings(host: dict[str, Any], server: Server) -> dict[str, str]:
    read_only = {"default_transaction_read_only": "off" if server["writes"] else "on"}
    return config.known_to(host["major"], server["tuned"]) | server["own"] | read_only


def trial_steps(host: dict[str, Any], server: Server, texts: dict[str, str]) -> Steps:
    """The setup and teardown that give every trial the same start. `texts` become files in the run folder."""
    source, instance = pristine(host, server), instance_for(host, server)
    timeout = pass_seconds(server["data"])
    prepare = instance.prepare(server_settings(host, server), texts)
    setup, teardown = [prepare], [instance.stop()]

    if needs_copy(server):
        # A clone would share blocks with the pristine data, and make each first write pay for the split.
        argv = ["cp", "-R", "--sparse=never", f"{source.cluster}/.", instance.cluster]
        copy: Step = {"name": "copy the pristine data", "argv": argv, "user": host["user"], "timeout": timeout}
        setup = [instance.stop(discard=True), instance.empty(), copy, prepare]
        teardown = [instance.stop(discard=True), instance.remove()]
    if server["vacuum_full"]:
        vacuum = instance.sql("vacuum full", "VACUUM FULL", 5 * timeout)
        setup += [*instance.start(), vacuum, instance.sql("checkpoint", "CHECKPOINT", timeout), prepare]
    if server["drop_caches"]:
        setup.append(call("drop caches", "servers.postgresql.clusters.drop_caches", timeout))
    elif needs_copy(server):
        setup.append(call("sync", "servers.postgresql.clusters.flush", timeout))

    setup += instance.start()
    if prewarms(server, host["sizes"][source.folder_name]):
        read_files = call("prewarm", "servers.postgresql.clusters.read_all", timeout, cluster=instance.cluster)
        setup.append(instance.sql("prewarm", PREWARM, timeout) if host["has_prewarm"] else read_files)
    if server["writes"]:
        setup.append(instance.sql("checkpoint", "CHECKPOINT", timeout))
    return {"setup": setup, "teardown": teardown, "pid_file": f"{instance.cluster}/postmaster.pid"}
