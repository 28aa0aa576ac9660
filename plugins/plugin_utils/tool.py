"""What a benchmark tool provides: tools/NAME.py has the three functions of Tool, and the role NAME provisions it."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol, TypedDict, cast

from .model import Workload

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


class StepResult(TypedDict):
    name: str
    output: str  # stdout and stderr together
    exit_code: int
    timed_out: bool
    seconds: float


class RawRun(TypedDict):
    """A run whose steps all succeeded or were allowed to fail."""

    steps: dict[str, StepResult]  # before, run and after, by name
    counters: dict[str, float]  # see module_utils/counters.py; server_cpu_seconds is one


@dataclass(frozen=True)
class Capacity:
    """What the poorest variant will have."""

    memory_bytes: int
    cpus: int
    cpu_flags: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Resolved:
    options: dict[str, Any]
    unit: str
    higher_is_better: bool
    run_seconds: float
    setup_seconds: float
    disk_bytes: dict[str, int]  # by data set, so that workloads that share one count it once
    misfits: list[str] = field(default_factory=list)  # why this host cannot run it; the plan can still be shown
    texts: dict[str, str] = field(default_factory=dict)  # of the user's files, by path; bench_texts brings them back


@dataclass(frozen=True)
class Measurement:
    value: float | None  # None only for a suite in which a query timed out
    operations: float  # transactions, requests or queries: what the counters are divided by
    queries: dict[str, float | None] = field(default_factory=dict)
    details: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Tool(Protocol):
    def resolve(self, options: dict[str, Any], settings: dict[str, Any], capacity: Capacity) -> Resolved:
        """Work out one expanded workload, given all validated bench_* settings. Raises Refused."""

    def steps(self, workload: Workload, provisioned: dict[str, Any]) -> Steps:
        """The workload's steps, from what the tool's role found and made on the host."""

    def measure(self, workload: Workload, run: RawRun) -> Measurement:
        """Raises InvalidRun."""


def load_tool(name: str) -> Tool:
    return cast(Tool, import_module(f"{__package__}.tools.{name}"))
