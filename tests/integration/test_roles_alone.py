"""The roles of servers and tools, in a playbook of the user's own."""

import json
import re

from support import arangodb_double
from support.commands import BIN, run
from support.lab import REPO, free_port


def play(tmp_path, variables, *tasks, succeeds=True):
    local = {"ansible_python_interpreter": str(BIN / "python"), "bench_data_dir": variables["bench_data_dir"]}
    (tmp_path / "play.yml").write_text(
        json.dumps([{"hosts": "all", "gather_facts": False, "vars": local, "tasks": tasks}])
    )
    argv = ["ansible-playbook", "-i", "here,", "-c", "local", "play.yml"]
    return run(*argv, cwd=tmp_path, succeeds=succeeds, ANSIBLE_COLLECTIONS_PATH=REPO / "playbooks/collections")


def role(name, **variables):
    return {"include_role": {"name": f"perflab.mitigations.{name}"}, "vars": variables}


def query(statement):
    login = {f"login_{key}": f"{{{{ postgresql_instance.{name} }}}}" for key, name in LOGIN.items()}
    return {"community.postgresql.postgresql_query": {**login, "query": statement}, "register": "answer"}


def holds(*conditions):
    return {"assert": {"that": conditions}}


LOGIN = {"unix_socket": "socket", "port": "port", "user": "user", "db": "database"}


def test_workloads_run_on_the_users_postgresql_which_keeps_its_data(tmp_path, variables):
    (tmp_path / "mine.sql").write_text(
        "SELECT 1 / (count(*) = 3 AND current_setting('work_mem') = '7MB')::int FROM mine;"
    )
    short = {"seconds": 1, "warmup_seconds": 0}
    workloads = [{"scale": 1, **short}, {"name": "mine", "scripts": [{"file": "mine.sql"}], **short}]
    tasks = [
        role("postgresql", postgresql_settings={"work_mem": "7MB"}),
        query("CREATE TABLE mine AS SELECT generate_series(1, 3)"),
        role("pgbench", pgbench_workloads=workloads),
        holds("pgbench_results.pgbench.value > 0", "pgbench_results.mine.unit == 'tps'"),
        role("tpch", tpch_workloads=[{"query_files": ["mine.sql"]}]),
        holds("tpch_results.tpch.queries.mine > 0"),
        query("SELECT count(*), current_setting('shared_buffers') AS buffers FROM mine"),
        holds("answer.query_result[0].count == 3", "answer.query_result[0].buffers != '128MB'"),
    ]
    stop = [
        role("postgresql", postgresql_state="stopped"),
        query("SELECT 1") | {"failed_when": "'connect' not in answer.msg"},
    ]
    play(tmp_path, variables, {"block": tasks, "always": stop})


def test_a_mistake_is_named_by_the_roles_own_variable(tmp_path, variables):
    output = play(tmp_path, variables, role("pgbench", pgbench_workloads=[{"clints": 2}]), succeeds=False)
    assert re.search(r"pgbench_workloads\[pgbench\]\.clints: unknown; did you mean clients", output)


def test_arangobench_with_the_variables_of_the_role_arangodb(tmp_path, variables):
    package = arangodb_double.build(tmp_path)
    given = {"arangodb_file": package["file"], "arangodb_sha256": package["sha256"], "arangodb_port": free_port()}
    measured = role("arangobench", arangobench_workloads=[{"requests": 200, "warmup": False}], **given)
    play(tmp_path, variables, measured, holds("arangobench_results.arangobench.operations == 200"))
