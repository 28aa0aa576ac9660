"""The double, and what we ask of it, against the options that the real programs list."""

import json
import re
import tarfile

import pytest
import yaml
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.arangobench import cases
from support import arangodb_double
from support.commands import run
from support.lab import REPO

VERSIONS = {"3.4": (3, 4, 11), "3.6": (3, 6, 16), "3.10": (3, 10, 14), "3.11": (3, 11, 14), "3.12": (3, 12, 4)}


def real_options(samples, program, series):
    return json.loads((samples / "arangodb-options" / f"{program}-{series}.json").read_text())


@pytest.mark.parametrize("series", VERSIONS)
def test_the_double_knows_only_real_options(samples, tmp_path, series):
    """It refuses any other, so the tests that run on it hold our command lines to the real programs' options."""
    with tarfile.open(arangodb_double.build(tmp_path, ".".join(map(str, VERSIONS[series])))["file"]) as archive:
        archive.extractall(tmp_path, filter="data")
    for program in ("arangod", "arangobench"):
        (path,) = tmp_path.glob(f"*/usr/*bin/{program}")
        real = real_options(samples, program, series)
        listed = json.loads(run(path, "--dump-options"))
        assert len(listed) > 10
        assert [name for name in listed if name not in real or real[name]["deprecatedIn"]] == []
        assert not any(option["obsolete"] for option in [*real.values(), *listed.values()])


@pytest.mark.parametrize("series", VERSIONS)
def test_a_test_case_is_accepted_exactly_where_it_exists(samples, series):
    keys = yaml.safe_load((REPO / "plugins/plugin_utils/tools/arangobench/keys.yml").read_text())
    offered = set(keys["workload"]["options"]["test_case"]["choices"])
    plain = {"requests": 1, "concurrency": 1, "batch_size": 0, "async": False}
    accepted = {case for case in offered if not cases.problems(plain | {"test_case": case}, VERSIONS[series])}
    real = re.findall(r'"(.+?)"', real_options(samples, "arangobench", series)["test-case"]["values"])
    assert accepted == offered.intersection(real)
