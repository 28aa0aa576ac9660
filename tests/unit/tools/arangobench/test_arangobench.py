import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.server import Capacity
from ansible_collections.perflab.mitigations.plugins.plugin_utils.servers.arangodb import instance as arangodb
from support.arangobench import resolve


def package(version="3.6.16", **changes):
    return {"file": f"/srv/arangodb3_{version}-1_amd64.deb", "sha256": "a" * 64, "port": 18529, **changes}


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("arangodb3-3.3.2-1_amd64.deb", (3, 3, 2)),
        ("arangodb3_3.10.5.2-1_arm64.deb", (3, 10, 5)),
        ("arangodb3-3.11.14-1.0.x86_64.rpm", (3, 11, 14)),
        ("arangodb3e-linux-3.12.4_x86_64.tar.gz", (3, 12, 4)),
        ("server.deb", None),
    ],
)
def test_the_version_comes_from_the_name_alone(name, version):
    assert arangodb.stated_version({"url": f"https://10.1.2.3/{name}"}) == version


@pytest.mark.parametrize(
    ("given", "options", "problem"),
    [
        (package("3.7.0"), {"engine": "mmfiles"}, "engine: ArangoDB 3.7.0 has no MMFiles"),
        (package("3.12.3"), {"batch_size": 2}, "batch_size: arangobench 3.12.3 would ignore it"),
        (package("3.10.0"), {"test_case": "skiplist"}, "test_case: arangobench 3.10.0 has no skiplist"),
        (package("3.9.12"), {"test_case": "persistent-index"}, "has no persistent-index"),
        (package("4.0.0"), {}, "bench_arangodb.version: ArangoDB 4.0.0 is not supported"),
        (package("3.2.9"), {}, "not supported"),
        (package(file="/srv/server.deb"), {}, "bench_arangodb.version: give one"),
        (package(file="/srv/arangodb-3.6.1.zip"), {}, "bench_arangodb.file: must end in"),
        (package(url="https://example.org/a.deb"), {}, "exactly one"),
        (package(sha256=None), {}, "bench_arangodb.sha256"),
        (package(port=80), {}, "bench_arangodb.port"),
        (package(), {"test_case": "version", "complexity": 3}, "complexity: the test case version would ignore it"),
        (package(), {"requests": 0}, "requests: 0 is not from 1"),
        (package(), {"concurrency": 5000}, "concurrency: 5000"),
        (package(), {"settings": {"wal.logfile-size": 1}}, "RocksDB would ignore"),
        (package(), {"settings": {"server.endpoint": "tcp://0.0.0.0:8529"}}, "private instance"),
        (package(settings={"server.authentication": False}), {}, "private instance"),
        (package(), {"settings": {"server.jwt-secret": "x"}}, "private instance"),
        (package(), {"settings": {"daemon": True}}, "section.name"),
        (package(), {"settings": {"cache.size": {"a": 1}}}, "must be text"),
    ],
)
def test_refusals(given, options, problem):
    with pytest.raises(Refused, match=problem):
        resolve(given, **options)


@pytest.mark.parametrize(
    ("version", "options"),
    [("3.6.16", {"engine": "mmfiles"}), ("3.12.2", {"batch_size": 2}), ("3.9.12", {"test_case": "skiplist"})],
)
def test_the_last_version_with_a_feature_is_accepted(version, options):
    assert resolve(package(version), **options).misfits == []


def test_a_plan_can_be_shown_without_a_package_or_avx():
    assert resolve({}, engine="mmfiles", batch_size=2).unit == "seconds"
    assert "AVX" in resolve(package("3.9.0"), Capacity(2**30, 1, frozenset({"sse2"}))).misfits[0]
    assert resolve(package("3.10.0"), Capacity(2**30, 1, frozenset({"asimd"}))).misfits == []


def test_a_workloads_settings_beat_the_campaigns_which_beat_the_tuning():
    campaign = package(settings={"cache.size": 1, "foxx.queues": True})
    settings = resolve(campaign, settings={"cache.size": 2}).options["settings"]
    assert (settings["cache.size"], settings["foxx.queues"], settings["rocksdb.block-cache-size"]) == (2, True, 2**31)


def test_a_value_cannot_read_the_environment():
    assert arangodb.flags({"log.prefix": "@SECRET@", "a.b": False}) == ["--log.prefix=@@SECRET@@", "--a.b=false"]
