"""The host's code and the tool's steps, through the real executor, against the double."""

import json
import shutil
import socket
import tempfile
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.servers import running
from ansible_collections.perflab.mitigations.plugins.module_utils.servers.arangodb import package as arangodb_package
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from ansible_collections.perflab.mitigations.plugins.plugin_utils.campaign.work import steps_of
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import InvalidRun
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.arangobench import tool as arangobench
from support import arangodb_double
from support.arangobench import resolve
from support.lab import free_port
from support.steps import execute, runner_in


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
        self.unpack(self.package)
        place = str(self.work), str(self.data / "arangodb"), self.package["sha256"], self.package["port"]
        self.found = arangodb_package.find(*place, stated or version, settings)

    def plan(self, **options):
        self.workload = {"tool": "arangobench", "options": resolve(self.package, **{"requests": 200} | options).options}
        return steps_of(self.workload, {"arangodb": self.found})

    def run(self, steps, runs=1):
        # The data goes with the server, so it is looked at first.
        look = "cat database/ENGINE; echo; wc -l <database/documents"
        peek = {"name": "peek", "argv": ["sh", "-c", look], "cwd": str(self.data / "arangodb/trial"), "timeout": 10}
        steps["teardown"].insert(0, peek)
        record = execute(runner_in(self.work), steps, runs)
        self.stored = record["teardown"][0]["output"].split()
        return record


def arguments(steps):
    return next(step["start"]["program"]["argv"] for step in steps["setup"] if "start" in step)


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
    assert host.stored == [options["engine"], "200"]
    assert running.names(str(host.work)) == []
    socket.create_server(("127.0.0.1", host.found["port"])).close()
    password = Path(host.found["password_file"])
    assert password.stat().st_mode & 0o777 == 0o600
    assert password.read_text() not in json.dumps([steps, record])


def test_engines_take_turns_in_one_folder(host):
    host.install()
    assert [host.run(host.plan(engine=engine))["error"] for engine in ("mmfiles", "rocksdb")] == [None, None]


def test_the_queue_is_drained_after_an_async_run(host):
    host.install()
    record = host.run(host.plan(**{"async": True, "requests": 1500, "warmup": False}))
    assert host.stored[1] == "1500"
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
    arguments(steps).append("--server.authentication=false")
    assert "without a password" in host.run(steps)["error"]


def test_a_secret_setting_stays_out_of_the_process_list(host):
    host.install()
    steps = host.plan(settings={"cache.size": "made0up0key0made0up0key"})
    assert "made0up0key" not in str(arguments(steps))
    assert host.run(steps)["error"] is None


def test_a_wrong_checksum_unpacks_nothing(host):
    with pytest.raises(HostError, match="not the given sha256"):
        host.unpack(arangodb_double.build(host.work) | {"sha256": "0" * 64})
    assert list((host.work / "arangodb").glob("[!.]*")) == []


def test_a_misnamed_package_is_refused(host):
    with pytest.raises(HostError, match=r"holds ArangoDB 3\.7\.1, not 3\.6\.1"):
        host.install("3.7.1", stated="3.6.1")


def test_unknown_and_obsolete_settings_are_refused(host):
    with pytest.raises(HostError, match=r"would ignore no\.such, wal\.logfile-size$"):
        host.install("3.7.1", settings=["cache.size", "no.such", "wal.logfile-size"])


def test_a_taken_port_is_a_problem(host):
    places = str(host.work), str(host.work / "home")
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert "bench_arangodb.port" in arangodb_package.host_problems("a.tar.gz", port, *places)[0]
    assert arangodb_package.host_problems("a.tar.gz", port, *places) == []
