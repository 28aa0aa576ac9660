"""arangobench workloads, resolved as a plan would."""

from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.server import Capacity
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import keys
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.arangobench import tool as arangobench

DEFAULTS = {key: spec.get("default") for key, spec in keys.tools()["arangobench"]["options"].items()}
HOST = Capacity(8 * 2**30, 4, frozenset({"sse2", "avx"}))


def resolve(package, capacity=HOST, **options):
    return arangobench.resolve(DEFAULTS | options, {"bench_arangodb": package}, capacity)
