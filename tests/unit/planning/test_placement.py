import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import placement
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning.placement import Placement, default, sized
from hypothesis import given
from hypothesis import strategies as st


def machine(*nodes, threads=1):
    """Nodes of so many cores, numbered as on x86: the first thread of every core, then the second."""
    cores = [node for node, size in enumerate(nodes) for _ in range(size)]
    return [
        {"cpu": thread * len(cores) + core, "core": core, "node": node}
        for thread in range(threads)
        for core, node in enumerate(cores)
    ]


def having(topology, cpus, key):
    return {cpu[key] for cpu in topology if cpu["cpu"] in cpus}


nodes = st.lists(st.integers(1, 64), min_size=1, max_size=8).filter(lambda sizes: sum(sizes) > 1)
machines = st.builds(lambda sizes, threads: machine(*sizes, threads=threads), nodes, st.sampled_from([1, 2, 4, 8]))
cpusets = machines.flatmap(lambda cpus: st.lists(st.sampled_from(cpus), min_size=1, unique_by=lambda cpu: cpu["cpu"]))


def test_two_cores_get_one_each():
    assert default(machine(2), False) == Placement(server=[1], client=[0], clients=8, threads=1)
    assert default(machine(2, threads=2), False) == Placement(server=[1, 3], client=[0, 2], clients=8, threads=2)


@pytest.mark.parametrize(("threads", "smt_off", "cpu"), [(1, False, 0), (2, False, 1), (2, True, 0)])
def test_on_a_single_core_both_share_one_cpu_that_every_variant_has(threads, smt_off, cpu):
    assert default(machine(1, threads=threads), smt_off) == Placement([cpu], [cpu], clients=8, threads=1)


@pytest.mark.parametrize(("cores", "client"), [(3, 2), (4, 2), (6, 3), (8, 4), (16, 7), (32, 14), (192, 80)])
def test_the_clients_share(cores, client):
    assert default(machine(cores), False).client == list(range(client))


def test_two_sockets_with_192_cpus():
    topology = machine(48, 48, threads=2)
    placed = default(topology, True)
    assert placed.client == [*range(40), *range(96, 136)]
    assert (len(placed.server), placed.clients, placed.threads) == (112, 480, 80)
    assert having(topology, placed.client, "node") == {0}


def test_nodes_count_and_not_cpu_numbers():
    alternating = [{"cpu": cpu, "core": cpu, "node": cpu % 2} for cpu in range(8)]
    assert default(alternating, False).client == [0, 2, 4, 6]
    assert default(machine(4, 3), False).client == [4, 5, 6]


def test_the_server_keeps_a_hybrid_cpus_large_cores():
    large = [{"cpu": cpu, "core": cpu - cpu % 2, "node": 0} for cpu in range(12)]
    small = [{"cpu": cpu, "core": cpu, "node": 0} for cpu in range(12, 22)]
    assert default(large + small, False).server == list(range(12))


def test_a_core_that_would_go_offline_whole_is_not_used():
    topology = [cpu for cpu in machine(3, threads=2) if cpu["cpu"] != 2]
    placed = default(topology, True)
    assert (placed.client, placed.server) == ([0, 3], [1, 4])


@given(machines, st.booleans())
def test_the_sides_divide_the_host_by_whole_cores_and_share_at_most_one_node(topology, smt_off):
    placed = default(topology, smt_off)
    assert sorted(placed.server + placed.client) == sorted(cpu["cpu"] for cpu in topology)
    assert not having(topology, placed.server, "core") & having(topology, placed.client, "core")
    assert len(having(topology, placed.server, "node") & having(topology, placed.client, "node")) <= 1


@given(machines)
def test_the_client_has_enough_cores_and_none_to_spare(topology):
    placed = default(topology, False)
    server, client = (len(having(topology, side, "core")) for side in (placed.server, placed.client))
    assert client >= placement.CLIENT_TO_SERVER * server > 0
    assert client - 1 < placement.CLIENT_TO_SERVER * (server + 1)


@given(cpusets)
def test_switching_smt_off_leaves_each_side_its_cores(topology):
    placed = default(topology, True)
    staying = {cpu["cpu"] for cpu in topology if cpu["cpu"] == cpu["core"]}
    for side in (placed.server, placed.client):
        assert side and set(side) <= {cpu["cpu"] for cpu in topology}
        assert not staying or staying.intersection(side) == having(topology, side, "core")


@given(cpusets, st.booleans())
def test_the_order_of_the_topology_does_not_matter(topology, smt_off):
    assert default(topology, smt_off) == default(sorted(topology, key=lambda cpu: cpu["cpu"]), smt_off)


@given(st.integers(1, 2048), st.integers(1, 2048))
def test_any_sets_get_clients_that_load_the_server_and_that_pgbench_accepts(servers, clients):
    placed = sized(list(range(servers)), list(range(clients)))
    assert 1 <= placed.threads <= clients
    assert placed.clients % placed.threads == 0
    assert placement.LEAST_CLIENTS <= placed.clients <= placement.MOST_CLIENTS
    assert placed.clients >= 4 * servers or placed.clients + placed.threads > placement.MOST_CLIENTS


def test_a_users_sets_are_kept():
    assert sized([3, 1, 2], [0]) == Placement([1, 2, 3], [0], clients=12, threads=1)
    assert sized([0], list(range(1, 64))).threads == 1
