"""arangobench workloads, resolved as a plan would."""

import yaml
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.tool import Capacity
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.arangobench import tool as arangobench
from support.lab import REPO

SPECS = yaml.safe_load((REPO / "roles/arangobench/meta/argument_specs.yml").read_text())["argument_specs"]
DEFAULTS = {key: spec.get("default") for key, spec in SPECS["workload"]["options"].items()}
HOST = Capacity(8 * 2**30, 4, frozenset({"sse2", "avx"}))


def resolve(package, capacity=HOST, **options):
    return arangobench.resolve(DEFAULTS | options, {"bench_arangodb": package}, capacity)
