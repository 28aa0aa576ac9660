"""Executes one workload's part of a trial. While a run lasts, this process sleeps in wait4 and starts nothing."""

import re
from typing import Any, Dict, List, Optional

from ..servers import running
from ..system import counters, state
from ..system.commands import HostError
from .steps import Result, StepFailed, StepRunner

Steps = Dict[str, Any]  # see plugin_utils/model/steps.py
Raw = Dict[str, Any]  # see plugin_utils/model/record.py


def workload(runner: StepRunner, steps: Steps, runs: int) -> Raw:
    record: Raw = {"setup": [], "warmup": [], "runs": [], "teardown": [], "error": None}
    try:
        runner.run(steps.get("setup", []), record["setup"])
        _warm_up(runner, steps.get("warmup"), record)
        for __ in range(runs):
            record["runs"].append(_run(runner, steps))
    except StepFailed as failure:
        record["error"] = str(failure)
    finally:
        record["teardown"] = [runner.attempt(step) for step in steps.get("teardown", [])]
    return record


def _warm_up(runner: StepRunner, warmup: Optional[Dict[str, Any]], record: Raw) -> None:
    if not warmup:
        return
    last = None
    for __ in range(warmup.get("most", 1)):
        runner.run(warmup["steps"], record["warmup"])
        found = re.search(warmup["pattern"], record["warmup"][-1]["output"]) if "pattern" in warmup else None
        value = float(found.group(found.lastindex or 0)) if found else None
        if last and value:
            record["steady"] = abs(value / last - 1) <= warmup["tolerance"]
            if record["steady"]:
                return
        last = value


def _run(runner: StepRunner, steps: Steps) -> Raw:
    results: List[Result] = []
    run = blank_run(runner, steps)
    try:
        runner.run(steps.get("before", []), results)
        server = running.identity(runner.home, runner.server) if runner.server else {}
        run["processes"]["server"] = server_states(runner)
        runner.finished.clear()
        before = counters.snapshot(server)
        runner.run(steps["run"], results)
        run["counters"] = counters.since(before, server)
        # Without a server, the program that runs may itself be what is measured.
        side = steps["run"][0].get("side", "client")
        run["counters"].update(
            {"client_cpu_seconds": 0.0, f"{side}_cpu_seconds": sum(each.cpu_seconds for each in runner.finished)}
        )
        run["processes"][side] = _distinct([each.program_state for each in runner.finished])
        run["processes"]["server"] = _distinct(run["processes"]["server"] + server_states(runner))
        runner.run(steps.get("after", []), results)
    except StepFailed as failure:
        run["error"] = str(failure)
    return dict(run, steps={result["name"]: result for result in results})


def blank_run(runner: StepRunner, steps: Steps) -> Raw:
    return {
        "error": None,
        "counters": {},
        "processes": {"server": [], "client": []},
        "has_server": runner.server is not None,
        "cpus": {name: side.get("cpus", []) for name, side in runner.sides.items()},
        "client_threads": steps.get("client_threads"),
    }


def server_states(runner: StepRunner) -> List[Dict[str, str]]:
    """The per-process mitigations of every process of the server, which must be running."""
    try:
        members = running.require(runner.home, runner.server) if runner.server else []
    except HostError as error:
        raise StepFailed(runner.scrubbed(str(error))) from error
    states = _distinct([state.process_state(pid) for pid in members])
    # One that has ended meanwhile shows nothing, and so does every process on a kernel without these controls.
    return list(filter(None, states)) or states


def _distinct(states: List[Dict[str, str]]) -> List[Dict[str, str]]:
    return [each for index, each in enumerate(states) if each not in states[:index]]
