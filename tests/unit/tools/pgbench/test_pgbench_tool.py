import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.campaign.work import steps_of
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import InvalidRun, Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.server import Capacity
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.pgbench import tool as pgbench

GB = 1 << 30
HOST = {"folder": "/w/data", "run": "/w/pg", "port": 1, "user": "nobody", "bin_dir": "/bin", "major": "17"}


def resolve(memory=32 * GB, cpus=8, campaign=None, **options):
    return pgbench.resolve(options, {"bench_runs": 3, **(campaign or {})}, Capacity(memory, cpus))


def setup_names(resolved):
    data = resolved.options["server"]["data"]
    host = HOST | {"has_prewarm": True, "sizes": {f"{data['name']}.pg17": data["bytes"]}}
    return [
        step["name"]
        for step in steps_of({"tool": "pgbench", "options": resolved.options}, {"postgresql": host})["setup"]
    ]


def measure(output, cpu_seconds=1, **options):
    run = {"steps": {"pgbench": {"output": output}}, "counters": {"server_cpu_seconds": cpu_seconds}}
    return pgbench.TOOL.measure({"options": resolve(**options).options}, run)


def output(transactions):
    return f"number of transactions actually processed: {transactions}\ntps = 5.0 (without initial connection time)"


@pytest.mark.parametrize(("memory", "cpus", "expected"), [(GB // 2, 1, (2, 1, 4)), (32 * GB, 8, (16, 8, 16))])
def test_defaults_follow_the_host(memory, cpus, expected):
    resolved = resolve(memory, cpus, mode="tpcb-like")
    assert tuple(resolved.options[key] for key in ("clients", "threads", "scale")) == expected
    assert not resolved.misfits
    assert "prewarm" in setup_names(resolved)


def test_named_scales_straddle_the_buffers_and_the_memory():
    small, middle, large = (resolve(scale=name) for name in ("shared_buffers", "ram", "disk"))
    sizes = [each.options["scale"] * pgbench.UNIT_BYTES for each in (small, middle, large)]
    assert sizes[0] < 8 * GB < sizes[1] < 24 * GB < 32 * GB < sizes[2]
    assert ["prewarm" in setup_names(each) for each in (small, middle, large)] == [True, True, False]


def test_only_writes_need_room_for_a_copy():
    read, write = (sum(resolve(scale=1000, mode=mode).disk_bytes.values()) for mode in ("select-only", "write-only"))
    assert 15 * GB < read < 18 * GB < 30 * GB < write < 40 * GB


def test_caches_are_dropped_after_the_vacuum_and_stay_cold():
    resolved = resolve(campaign={"bench_dedicated_host": True}, vacuum_full=True, drop_caches=True)
    names = setup_names(resolved)
    assert not resolved.misfits
    assert names.index("vacuum full") < names.index("drop caches")
    assert names[-4:] == ["drop caches", "make the run folder", "unlock", "start"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"settings": {"shared_buffers": "32GB"}}, "only 32.0 GB"),
        ({"settings": {"shared_buffers": "28GB"}, "scale": "ram"}, "scale: ram"),
        ({"drop_caches": True}, "bench_dedicated_host"),
    ],
)
def test_misfits(options, cause):
    (misfit,) = resolve(**options).misfits
    assert cause in misfit


@pytest.mark.parametrize(
    ("options", "variable"),
    [
        *(({"scale": scale}, "scale") for scale in (0, -1, 1.5, True, "rom", 10**7, {})),
        ({"clients": 0}, "clients"),
        ({"clients": 2, "threads": 3}, "threads"),
        ({"clients": 50, "settings": {"max_connections": 20}}, "clients"),
        ({"seconds": 0}, "seconds"),
        ({"rate": float("nan")}, "rate"),
        ({"rate": 10, "metric": "tps"}, "metric"),
        ({"metric": "latency_p99"}, "metric"),
        ({"settings": {"shared_buffers": "8G"}}, "settings.shared_buffers"),
        ({"scripts": [{"file": "/absent.sql"}]}, "scripts"),
        ({"scripts": [{"file": __file__}], "mode": "tpcb-like"}, "mode"),
        ({"scripts": [{"file": __file__, "weight": 0}]}, "weight"),
        ({"scripts": [{"file": __file__}], "dump": "/absent.dump"}, "dump"),
        ({"dump": __file__}, "dump"),
        ({"campaign": {"bench_postgresql": {"version": "15.2"}}}, "bench_postgresql.version"),
        ({"campaign": {"bench_postgresql": {"source": "pgdg"}}}, "bench_postgresql.source"),
    ],
)
def test_bad_input_names_its_variable(options, variable):
    with pytest.raises(Refused, match=f"^{variable}: "):
        resolve(**options)


def test_at_a_rate_the_value_is_cpu_time_and_lower_is_better():
    assert not resolve(rate=100).higher_is_better
    kept, behind = (measure(output(count), 3, rate=100, seconds=20) for count in (1875, 1500))
    assert (kept.value, kept.notes) == (1.6, [])
    assert behind.notes == ["the server did not keep up with the rate"]
    with pytest.raises(InvalidRun, match="cpu"):
        measure(output(3), 0, rate=100)


@pytest.mark.parametrize(("cpus", "clients"), [(2, 3), (40, None), (63, None)])
def test_the_default_threads_suit_pgbench_9_5(cpus, clients):
    workload = {"options": resolve(cpus=cpus, clients=clients).options}
    assert pgbench.TOOL.problems(workload, {"major": "9.5"}, None) == []


def test_threads_that_do_not_divide_the_clients_are_refused_for_9_5_alone():
    workload = {"options": resolve(clients=3, threads=2).options}
    assert "divides the 3 clients" in pgbench.TOOL.problems(workload, {"major": "9.5"}, None)[0]
    assert pgbench.TOOL.problems(workload, {"major": "9.6"}, None) == []


@pytest.mark.parametrize(("given", "used"), [({}, "on"), ({"huge_pages": "try"}, "on"), ({"huge_pages": False}, "off")])
def test_reserved_huge_pages_are_demanded_of_the_server(given, used):
    resolved = resolve(campaign={"bench_tuning": {"huge_pages": True}}, settings=given)
    assert resolved.options["server"]["own"]["huge_pages"] == used
