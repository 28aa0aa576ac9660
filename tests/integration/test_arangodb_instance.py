"""The host's code and the tool's steps, through the real executor, against the double."""

import json
import shutil
import socket
import tempfile
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.agent.executor import Executor
from ansible_collections.perflab.mitigations.plugins.module_utils.servers.arangodb import package as arangodb_package
from ansible_collections.perflab.mitigations.plugins.module_utils.servers.arangodb import server as arangodb
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import InvalidRun
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.arangobench import tool as arangobench
from support import arangodb_double
from support.arangobench import resolve
from support.lab import free_port


class Host:
    def __init__(self, work):
        self.work = work
        self.data = work / "data"
        self.data.mkdir()

    def unpack(self, package):
        place = arangodb_package.locate(str(self.work), package["sha256"], package["file"])
        shutil.copy(package["file"], place["archive"])
        arangodb_package.unpack(place["archive"], place["root"], package["sha256"])
        return place["root"]

    def install(self, version="3.6.16", kind="tar.gz", stated=None, settings=()):
        self.package = arangodb_double.build(self.work, version, kind) | {"port": free_port()}
        root = self.unpack(self.package)
        prepared = arangodb_package.prepare(root, str(self.data), self.package["port"], stated or version, settings)
        self.instance = prepared["instance"]

    def plan(self, **options):
        self.workload = {"options": resolve(self.package, **{"requests": 200} | options).options}
        return arangobench.steps(self.workload, {"instance": self.instance})

    def run(self, steps, runs=1):
        return Executor(str(self.work), {}, {}).workload(steps, runs)

    def documents(self):
        return len((self.data / "arangodb/database/documents").read_text().splitlines())


@pytest.fixture
def host():
    # The server's user must reach it, and an @ must not be taken for a variable.
    with tempfile.TemporaryDirectory(prefix="a @b@ ", dir="/var/tmp") as work:
        Path(work).chmod(0o755)
        yield Host(Path(work))


@pytest.mark.parametrize(
    ("version", "kind", "options"),
    [
        ("3.3.2", "deb", {"engine": "mmfiles", "batch_size": 128}),
        ("3.9.12", "rpm", {"engine": "rocksdb", "test_case": "crud"}),
        ("3.12.4", "tar.gz", {"engine": "rocksdb", "concurrency": 4}),
    ],
)
def test_a_trial_measures_and_leaves_nothing_running(host, version, kind, options):
    host.install(version, kind)
    steps = host.plan(**options)
    record = host.run(steps, runs=2)

    assert record["error"] is None
    assert [arangobench.measure(host.workload, run).operations for run in record["runs"]] == [200, 200]
    assert record["runs"][0]["processes"]["server"]
    assert (host.data / "arangodb/database/ENGINE").read_text() == options["engine"]
    assert host.documents() == 200
    assert not arangodb.running(host.instance)
    password = Path(host.instance["password_file"])
    assert password.stat().st_mode & 0o777 == 0o600
    assert password.read_text() not in json.dumps([steps, record])


def test_engines_take_turns_in_one_folder(host):
    host.install()
    assert [host.run(host.plan(engine=engine))["error"] for engine in ("mmfiles", "rocksdb")] == [None, None]


def test_the_queue_is_drained_after_an_async_run(host):
    host.install()
    record = host.run(host.plan(**{"async": True, "requests": 1500, "warmup": False}))
    assert host.documents() == 1500
    assert "queueing" in arangobench.measure(host.workload, record["runs"][0]).notes[0]


def test_a_full_queue_rejects_the_run(host):
    host.install()
    options = {"async": True, "warmup": False, "concurrency": 4, "settings": {"server.maximal-queue-size": 1}}
    assert "request(s) failed" in host.run(host.plan(**options))["runs"][0]["error"]


def test_an_ignored_batch_size_is_caught_in_the_output_too(host):
    host.install("3.12.4")
    host.package["version"] = "3.12.2"
    record = host.run(host.plan(batch_size=4, warmup=False))
    with pytest.raises(InvalidRun, match="batch_size 0, not 4"):
        arangobench.measure(host.workload, record["runs"][0])


def test_a_server_that_cannot_start_says_why_at_once(host):
    host.install("3.3.2")
    assert "unknown option '--no.such'" in host.run(host.plan(settings={"no.such": 1}))["error"]


def test_an_open_server_is_never_measured(host):
    host.install()
    steps = host.plan()
    steps["setup"][1]["argv"].append("--server.authentication=false")
    assert "without a password" in host.run(steps)["error"]


def test_a_stale_pid_file_ends_nobody(host):
    host.install()
    (host.data / "arangodb").mkdir()
    (host.data / "arangodb/pid").write_text(Path("/proc/self").resolve().name)
    assert not arangodb.running(host.instance)
    assert host.run(host.plan())["error"] is None


def test_a_wrong_checksum_unpacks_nothing(host):
    with pytest.raises(HostError, match="not the given sha256"):
        host.unpack(arangodb_double.build(host.work) | {"sha256": "0" * 64})
    assert list((host.work / "arangodb").iterdir()) == []


def test_a_misnamed_package_is_refused(host):
    with pytest.raises(HostError, match=r"holds ArangoDB 3\.7\.1, not 3\.6\.1"):
        host.install("3.7.1", stated="3.6.1")


def test_unknown_and_obsolete_settings_are_refused(host):
    with pytest.raises(HostError, match=r"would ignore no\.such, wal\.logfile-size$"):
        host.install("3.7.1", settings=["cache.size", "no.such", "wal.logfile-size"])


def test_a_taken_port_is_a_problem(host):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert "bench_arangodb.port" in arangodb_package.host_problems("a.tar.gz", port, str(host.data))[0]
    assert arangodb_package.host_problems("a.tar.gz", port, str(host.data)) == []
