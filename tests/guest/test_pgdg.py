"""The role postgresql with source pgdg. The guest has an empty stand-in for that repository, and Debian's packages."""

import pytest
from support.kernels import role

pytestmark = pytest.mark.slow
DROP_IN = "/etc/postgresql-common/createcluster.d/perflab.conf"
SOURCES = "find /etc/apt -type f -exec sha256sum {} + | sort"


def install(version):
    return [role("postgresql", postgresql_source="pgdg", postgresql_version=version)]


def test_an_installation_leaves_the_hosts_sources_and_settings(lab, guest):
    guest.ssh(
        "DEBIAN_FRONTEND=noninteractive apt-get purge --yes postgresql-15 && rm /etc/postgresql-common/*.d/lab.conf"
    )
    guest.write("/srv/pgdg/dists/bookworm-pgdg/main/binary-amd64/Packages", "")
    guest.write("/etc/apt/sources.list.d/mirror.list", "deb [trusted=yes] file:/srv/pgdg bookworm-pgdg main\n")
    before = guest.ssh(SOURCES)

    assert "postgresql-99" in lab.run_tasks(install("99"), succeeds=False)
    assert guest.attempt(f"test -e {DROP_IN}").returncode == 1

    guest.write(DROP_IN, "# the owner's\ncreate_main_cluster = false\n")
    lab.run_tasks(install("15"))
    assert guest.ssh("ls /usr/lib/postgresql/15/bin/pgbench; pg_lsclusters --no-header").endswith("pgbench")
    assert "the owner's" in guest.ssh(f"cat {DROP_IN}")
    assert guest.ssh(SOURCES) == before
