import os
import subprocess
import sys

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.system import topology


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(siblings, nodes=(), allowed=None):
        """Lays out sysfs with each CPU's list of siblings, and its node."""
        for cpu, listed in enumerate(siblings):
            (tmp_path / f"cpu{cpu}/topology").mkdir(parents=True)
            if listed:
                (tmp_path / f"cpu{cpu}/topology/thread_siblings_list").write_text(f"{listed}\n")
        for cpu, node in enumerate(nodes):
            (tmp_path / f"cpu{cpu}/node{node}").symlink_to(f"../../node/node{node}")
        monkeypatch.setattr(topology, "_CPUS", str(tmp_path))
        monkeypatch.setattr(os, "sched_getaffinity", lambda pid: allowed or set(range(len(siblings))))
        return [(each["cpu"], each["core"], each["node"]) for each in topology.read()]

    return read


def test_two_sockets_whose_siblings_come_last(read):
    assert read(["0,2", "1,3", "0,2", "1,3"], [0, 12, 0, 12]) == [(0, 0, 0), (1, 1, 12), (2, 0, 0), (3, 1, 12)]


def test_siblings_side_by_side_as_on_power(read):
    assert [core for _, core, _ in read(["0-7"] * 8 + ["8-15"] * 8)] == [0] * 8 + [8] * 8


def test_arm64_without_smt_or_numa(read):
    assert read([str(cpu) for cpu in range(12)]) == [(cpu, cpu, 0) for cpu in range(12)]


def test_a_sandbox_without_topology_has_a_core_for_each_cpu(read):
    assert read([None, None]) == [(0, 0, 0), (1, 1, 0)]


def test_a_core_keeps_its_name_when_its_first_cpu_is_not_allowed(read):
    assert read(["0,2", "1,3", "0,2", "1,3"], allowed={3, 2}) == [(2, 0, 0), (3, 1, 0)]


def test_this_machine_agrees_with_lscpu():
    listing = subprocess.run(["lscpu", "--parse=CPU,CORE,NODE"], capture_output=True, text=True, check=True).stdout
    rows = [[int(cell or 0) for cell in line.split(",")] for line in listing.splitlines() if not line.startswith("#")]
    assert topology.read() == [
        {"cpu": cpu, "core": min(other for other, its, _ in rows if its == core), "node": node}
        for cpu, core, node in rows
        if cpu in os.sched_getaffinity(0)
    ]


def test_a_real_affinity_is_respected():
    last = max(os.sched_getaffinity(0))
    script = f"import runpy; print([each['cpu'] for each in runpy.run_module('{topology.__name__}')['read']()])"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    argv = ["taskset", "--cpu-list", str(last), sys.executable, "-c", script]
    assert subprocess.run(argv, env=environment, capture_output=True, text=True, check=True).stdout == f"[{last}]\n"
