"""Executes one workload's part of a trial, for one variant or for several that take turns.

While a single variant's run lasts, this process sleeps and starts nothing.
"""

import contextlib
import re
from typing import Any, Dict, Iterator, List, Optional

from ..servers import running
from ..system import counters, state
from ..system.commands import HostError
from . import window
from .steps import Result, StepFailed, StepRunner

Steps = Dict[str, Any]  # see plugin_utils/model/steps.py
Raw = Dict[str, Any]  # see plugin_utils/model/record.py


class Part:
    """One variant's steps, and the record of them."""

    def __init__(self, runner: StepRunner, steps: Steps) -> None:
        self.runner, self.steps = runner, steps
        self.record: Raw = {"setup": [], "warmup": [], "runs": [], "teardown": [], "error": None}


def execute(parts: List[Part], runs: int) -> None:
    """Several parts must all have a window."""
    try:
        for part in parts:
            with _failing_into(part.record):
                part.runner.run(part.steps.get("setup", []), part.record["setup"])
                _warm_up(part.runner, part.steps.get("warmup"), part.record)
        ready = [part for part in parts if not part.record["error"]]
        for number in range(runs if ready else 0):
            if "window" in ready[0].steps:
                _run_in_window(ready, is_first=not number)
            else:
                _run_whole(ready[0])
    finally:
        for part in reversed(parts):
            part.record["teardown"] = [part.runner.attempt(step) for step in part.steps.get("teardown", [])]


@contextlib.contextmanager
def _failing_into(record: Raw) -> Iterator[None]:
    try:
        yield
    except StepFailed as failure:
        record["error"] = str(failure)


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


def _run_whole(part: Part) -> None:
    runner, steps, run = part.runner, part.steps, _begin_run(part)
    if run["error"]:
        return
    with _failing_into(run):
        server = running.identity(runner.home, runner.server) if runner.server else {}
        runner.finished.clear()
        before = counters.snapshot(server)
        _do(runner, steps["run"], run)
        # Without a server, the program that runs may itself be what is measured.
        side = steps["run"][0].get("side", "client")
        own = {"client_cpu_seconds": 0.0, f"{side}_cpu_seconds": sum(each.cpu_seconds for each in runner.finished)}
        run["counters"] = {**counters.since(before, server), **own}
        run["processes"][side] = _distinct([each.program_state for each in runner.finished])
        _end_run(part, run)


def _run_in_window(parts: List[Part], is_first: bool) -> None:
    shape = parts[0].steps["window"]
    begun = [(part, _begin_run(part)) for part in parts]
    with contextlib.ExitStack() as stack:
        stack.enter_context(window.on_cpus(parts[0].runner.sides["client"]["cpus"]))
        started = []
        for part, run in [(part, run) for part, run in begun if not run["error"]]:
            try:
                started.append((part, run, window.Client(part.runner, part.steps["run"][0])))
            except HostError as error:
                run["error"] = str(error)
            else:
                stack.callback(started[-1][2].close)
        if not started:
            return
        clients = [each[2] for each in started]
        since = window.measure(clients, shape, shape["warmup_seconds" if is_first else "later_warmup_seconds"])
        results = [client.finish() for client in clients]

    for (part, run, client), result in zip(started, results):
        run["steps"][result["name"]] = result
        with _failing_into(run):
            part.runner.check(client.step, result)
            run.update(counters=client.counters, window_seconds=client.seconds)
            run["processes"]["client"] = [client.keeper.program_state]
            if len(clients) > 1:
                run["turns"] = {"seconds": client.seconds, "count": client.turns}
            count = part.steps["window"]["count"]
            _do(part.runner, [dict(count, args=dict(count["args"], since=since))], run)
            _end_run(part, run)


def _begin_run(part: Part) -> Raw:
    run: Raw = {
        "error": None,
        "steps": {},
        "counters": {},
        "processes": {"server": [], "client": []},
        "has_server": part.runner.server is not None,
        "cpus": {name: side["cpus"] for name, side in part.runner.sides.items()},
        "client_threads": part.steps.get("client_threads"),
    }
    part.record["runs"].append(run)
    with _failing_into(run):
        _do(part.runner, part.steps.get("before", []), run)
        run["processes"]["server"] = _server_states(part.runner)
    return run


def _end_run(part: Part, run: Raw) -> None:
    run["processes"]["server"] = _distinct(run["processes"]["server"] + _server_states(part.runner))
    _do(part.runner, part.steps.get("after", []), run)


def _do(runner: StepRunner, steps: List[Dict[str, Any]], run: Raw) -> None:
    results: List[Result] = []
    try:
        runner.run(steps, results)
    finally:
        run["steps"].update({result["name"]: result for result in results})


def _server_states(runner: StepRunner) -> List[Dict[str, str]]:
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
