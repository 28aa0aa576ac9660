import json

import pytest
from support import tiny_campaign
from support.commands import BIN
from support.lab import REPO, Playbook

LOCAL = {"ansible_connection": "local", "ansible_python_interpreter": str(BIN / "python")}


@pytest.fixture
def variables():
    with tiny_campaign.variables(bench_max_busy_pct=100) as made:
        yield made


@pytest.fixture
def start(tmp_path, variables):
    started = []

    def start(playbook="full_matrix", *options, hosts=None, **changes):
        inventory = tmp_path / "inventory.json"
        inventory.write_text(json.dumps({"all": {"hosts": hosts or {"here": {}}, "vars": LOCAL | variables | changes}}))
        argv = [BIN / "ansible-playbook", REPO / "playbooks" / f"{playbook}.yml", "-i", inventory, *options]
        started.append(Playbook(argv, tmp_path / f"{len(started)}.log"))
        return started[-1]

    yield start
    for playbook in started:
        playbook.kill()
