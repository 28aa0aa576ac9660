"""What the controller asks the host's runner to do."""

from __future__ import annotations

from typing import Any, TypedDict

QUICK_SECONDS = 300  # the timeout of a step whose time does not grow with the data


class Step(TypedDict, total=False):
    """One thing for the runner to do. It has either argv or call."""

    name: str
    argv: list[str]
    call: str  # "module.function" in module_utils, run inside the runner with args; returns text or None
    args: dict[str, Any]
    timeout: float  # seconds; required
    side: str  # "server" or "client": which CPU set applies
    user: str  # honoured when the runner is root
    cwd: str
    env: dict[str, str]
    env_files: dict[str, str]  # variable to the file on the host that holds its secret value
    may_fail: bool  # a failure or timeout is recorded, and the steps after it still run
    background: bool  # for a server that does not detach itself: started and not waited for


def call(name: str, function: str, timeout: float = QUICK_SECONDS, /, **args: Any) -> Step:
    return {"name": name, "call": function, "args": args, "timeout": timeout}


class Warmup(TypedDict, total=False):
    steps: list[Step]
    most: int  # repetitions; 1 unless given
    pattern: str  # finds a number in the last step's output; two in a row within tolerance end the warm-up
    tolerance: float  # a fraction


class Steps(TypedDict, total=False):
    """One workload's part of a trial: setup, warmup, bench_runs times (before, run, after), and always teardown."""

    setup: list[Step]  # reset the data, start the server, prewarm
    warmup: Warmup
    before: list[Step]
    run: list[Step]  # measured: the host's counters are read just before and after
    after: list[Step]
    teardown: list[Step]  # must also work when the server is dead or never started
    pid_file: str  # its first line is the server's process id, for the proof and the server's CPU time
