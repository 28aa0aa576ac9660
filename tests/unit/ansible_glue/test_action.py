import subprocess
import sys

import pytest
from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar, trust_as_template
from ansible_collections.perflab.mitigations.plugins.module_utils.system import cmdline
from ansible_collections.perflab.mitigations.plugins.plugin_utils.ansible_glue.action import Action
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from support.lab import REPO

# The second worker holds the first one's pipe open, as a task that is not ours may.
CONTROLLER = """
import multiprocessing, os, sys, time
from ansible_collections.perflab.mitigations.plugins.plugin_utils.ansible_glue import orphan

def ours():
    orphan.end_with_the_controller()
    os.kill(os.getppid(), 9) if ready.wait() else None
    time.sleep(2)
    print("went on", flush=True)

fork = multiprocessing.get_context("fork")
ready = fork.Event()
fork.Process(target=ours).start()
fork.Process(target=lambda: (ready.set(), time.sleep(2.2), print("other", flush=True))).start()
time.sleep(10)
"""


def action(**variables):
    made = Action.__new__(Action)
    made.variables, made._templar = variables, Templar(DataLoader(), variables)
    return made


def test_a_worker_ends_with_its_controller():
    environment = {"PYTHONPATH": str(REPO / "playbooks/collections")}
    done = subprocess.run([sys.executable, "-c", CONTROLLER], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("other\n", "")


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("{{ typo }}", "it uses the variable typo, which is not defined"),
        ("{{ {}.typo }}", "it uses the key typo"),
        ("{{ 1 | typo }}", "there is no filter or test typo"),
        ("{{ 1 +", "cannot be worked out"),
        ("{{ 1 / 0 }}", "cannot be worked out"),
    ],
)
def test_a_broken_template_is_named_and_not_quoted(template, problem):
    broken = action(bench_runs=1, bench_variants=[{"name": trust_as_template("SECRET " + template)}])
    with pytest.raises(Refused, match=f"^bench_variants: .*{problem}") as refusal:
        broken.given_settings()
    assert "SECRET" not in str(refusal.value)
    assert broken.given_settings(only={"bench_runs"}) == {"bench_runs": 1}


def test_settings_hide_a_secret_and_gain_its_digest_from_the_host():
    given = {"bench_cmdline": "nopti cifspass=SECRET"}
    assert action(**given).given_settings() == {"bench_cmdline": "nopti cifspass=<hidden>"}
    facts = {"hidden_parameters": list(map(cmdline.hide, action(**given).secret_parameters()))}
    read = action(**given, host_checks_facts=facts)
    assert read.given_settings() == {"bench_cmdline": "nopti " + cmdline.hide("cifspass=SECRET")}
