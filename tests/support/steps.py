"""The host's executor, in this process."""

from ansible_collections.perflab.mitigations.plugins.module_utils.agent import executor
from ansible_collections.perflab.mitigations.plugins.module_utils.agent.steps import StepRunner


def runner_in(home):
    return StepRunner(str(home), {side: {"cpus": [], "process": {}} for side in ("server", "client")}, {})


def execute(runner, steps, runs):
    part = executor.Part(runner, steps)
    executor.execute([part], runs)
    return part.record
