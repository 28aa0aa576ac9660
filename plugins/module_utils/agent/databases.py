"""Finds the host's own databases, which must not run while its mitigations are off."""

import glob
import os
import re
from typing import List

from ..system import files

DATABASE_UNITS = re.compile(
    r"(postgres|patroni|mysql|mariadb|arangodb|mongod|redis|valkey|clickhouse|cassandra|scylla|cockroach|elasticsearch"
    r"|opensearch|influxd|couchdb|neo4j|mssql|oracle)[^/]*\.service"
)
DATABASE_PROGRAMS = re.compile(
    r"postgres|postmaster|mysqld|mariadbd|arangod|mongod|(redis|valkey)-server|clickhouse.*|sqlservr|ora_pmon.*"
)


def others(work: str, home: str) -> List[str]:
    """Units that start a database, and database processes that belong to no unit."""
    links = glob.glob("/etc/systemd/system/*.wants/*") + glob.glob("/run/systemd/generator/*.wants/*")
    found = {name for name in map(os.path.basename, links) if DATABASE_UNITS.fullmatch(name)}
    if os.path.isdir("/usr/share/postgresql-common"):
        # Debian's umbrella unit starts nothing itself: a generator adds one unit for each cluster.
        found.discard("postgresql.service")
    found = {name for name in found if os.path.realpath("/etc/systemd/system/" + name) != os.devnull}
    for process in glob.glob("/proc/[0-9]*"):
        program = files.read_value(process + "/comm")
        if DATABASE_PROGRAMS.fullmatch(program) and not _is_inside(process + "/cwd", work):
            units = re.findall(r"system\.slice/(?:.*/)?([^/\n]+\.service)", files.read_value(process + "/cgroup"))
            found.add(units[0] if units else f"a {program} process")
    return sorted(found)


def _is_inside(path: str, folder: str) -> bool:
    return (os.path.realpath(path) + "/").startswith(os.path.realpath(folder) + "/")
