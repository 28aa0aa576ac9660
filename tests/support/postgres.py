"""Provisions PostgreSQL workloads with their real roles, and runs their steps with the real executor."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from ansible_collections.perflab.mitigations.plugins.module_utils.agent.executor import Executor
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.tool import Capacity
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.registry import load_tool

COLLECTIONS = Path(__file__).resolve().parents[2] / "playbooks" / "collections"
CAPACITY = Capacity(memory_bytes=1 << 30, cpus=2)


def workload(name, tool="pgbench", campaign=None, **options):
    resolved = load_tool(tool).resolve(options, {"bench_postgresql": campaign or {}, "bench_runs": 1}, CAPACITY)
    return {"name": name, "tool": tool, "options": resolved.options}


class Bench:
    """A work folder on this machine. It is not under tmp_path, which the server's user cannot enter."""

    def __init__(self, **variables):
        self.folder = Path(tempfile.mkdtemp(prefix="perflab-"))
        self.folder.chmod(0o755)
        self.work = self.folder / "user's work"
        self.variables = variables
        self.provisioned = None
        self._teardown = []

    def __enter__(self):
        self._alarm = signal.getsignal(signal.SIGALRM)
        return self

    def __exit__(self, *_):
        self._executor().tear_down(self._teardown)
        signal.signal(signal.SIGALRM, self._alarm)
        shutil.rmtree(self.folder)

    def provision(self, *workloads, succeeds=True):
        tool = workloads[0]["tool"]
        facts = self.folder / "provisioned.json"
        inputs = self.folder / "workloads.json"
        inputs.write_text(json.dumps(workloads))
        tasks = [
            {"set_fact": {f"{tool}_workloads": f"{{{{ lookup('file', '{inputs}') | from_json }}}}"}},
            {"include_role": {"name": f"perflab.mitigations.{tool}"}},
            {
                "copy": {"dest": str(facts), "content": f"{{{{ {tool}_provisioned | to_json }}}}"},
                "changed_when": False,
            },
        ]
        variables = {"bench_data_dir": str(self.work), "ansible_python_interpreter": sys.executable, **self.variables}
        playbook = self.folder / "play.yml"
        playbook.write_text(json.dumps([{"hosts": "all", "gather_facts": False, "vars": variables, "tasks": tasks}]))
        done = subprocess.run(
            [Path(sys.executable).with_name("ansible-playbook"), "-i", "here,", "-c", "local", playbook],
            env=dict(os.environ, ANSIBLE_COLLECTIONS_PATH=str(COLLECTIONS)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        if succeeds:
            self.provisioned = json.loads(facts.read_text())
        return done.stdout

    def steps(self, workload):
        steps = load_tool(workload["tool"]).steps(workload, self.provisioned)
        self._teardown = steps["teardown"]
        return steps

    def execute(self, steps):
        results = []
        self._executor().steps(steps, results)
        return results

    def trial(self, workload):
        return self._executor().workload(self.steps(workload), 1)

    def measure(self, workload):
        record = self.trial(workload)
        assert record["error"] is None, record["error"]
        assert record["runs"][0]["error"] is None, record["runs"][0]["error"]
        return load_tool(workload["tool"]).measure(workload, record["runs"][0])

    def client(self, program, *arguments):
        """Run one of PostgreSQL's programs against the running server."""
        host = self.provisioned
        login = ["-h", host["run"], "-p", str(host["port"]), "-U", "bench", "-d", "postgres"]
        return subprocess.check_output([f"{host['bin_dir']}/{program}", *login, *arguments], text=True).strip()

    def sql(self, statement):
        return self.client("psql", "-XAt", "-c", statement)

    def _executor(self):
        return Executor(str(self.work / "home"), {}, {})
