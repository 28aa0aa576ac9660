import shutil
import subprocess

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.agent import databases
from ansible_collections.perflab.mitigations.plugins.module_utils.servers import running
from ansible_collections.perflab.mitigations.plugins.module_utils.system import processes


@pytest.mark.parametrize(
    "unit",
    ["postgresql@15-main.service", "postgresql@16-backup.service", "postgresql-16.service", "redis-server.service"],
)
def test_a_databases_unit(unit):
    assert databases.starts_a_database(unit)


@pytest.mark.parametrize(
    "unit",
    ["postgres_exporter.service", "mysqld-exporter.service", "postgrest.service", "oracle-cloud-agent.service"],
)
def test_a_unit_that_is_only_named_after_one(unit):
    assert not databases.starts_a_database(unit)


def test_a_database_in_the_work_folder_is_ours_only_by_its_id_and_start_time(tmp_path):
    program = shutil.copy(shutil.which("sleep"), tmp_path / "postgres")
    places = str(tmp_path), str(tmp_path / "home")
    with subprocess.Popen([program, "60"], cwd=tmp_path) as server:
        try:
            assert server.pid in databases.foreign_processes(*places)
            service = {"name": "postgresql", "signal": "SIGINT", "log": ""}
            running.note(places[1], service, {str(server.pid): "1"})
            assert server.pid in databases.foreign_processes(*places)
            running.note(places[1], service, processes.identify([processes.find(server.pid).parent]))
            assert server.pid not in databases.foreign_processes(*places)
        finally:
            server.kill()
