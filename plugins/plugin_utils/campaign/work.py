"""Workloads as work for the host's runner: each tool's steps inside its server's."""

from __future__ import annotations

from typing import Any, TypedDict

from ..model.plan import Workload
from ..model.secrets import Secrets, revealed
from ..model.steps import Steps
from ..servers import lifecycle
from ..servers.registry import load_server
from ..tools.registry import load_tool

SPARE_SECONDS = 60


class Side(TypedDict):
    cpus: list[int]  # empty for all
    process: dict[str, bool]


class Work(TypedDict):
    """It holds the secrets, and so goes to the host alone."""

    workloads: list[tuple[str, Steps]]
    runs: int
    sides: dict[str, Side]  # "server" and "client"
    secrets: Secrets


def steps_of(workload: Workload, found: dict[str, Any]) -> Steps:
    """`found` is what each server has found on the host."""
    tool = load_tool(workload["tool"])
    host = found[tool.server]
    return lifecycle.around(load_server(tool.server).instance(host, workload), tool.steps(workload, host))


def make(workloads: list[Workload], found: dict[str, Any], secrets: Secrets, runs: int, sides: dict[str, Side]) -> Work:
    steps = [(each["name"], steps_of(revealed(each, secrets), found)) for each in workloads]
    return {"workloads": steps, "runs": runs, "sides": sides, "secrets": secrets}


def most_seconds(work: Work) -> float:
    total = SPARE_SECONDS
    for __, steps in work["workloads"]:
        warmup = steps.get("warmup", {})
        once = [*steps["setup"], *steps["teardown"], *warmup.get("steps", []) * warmup.get("most", 1)]
        each_run = [*steps.get("before", []), *steps["run"], *steps.get("after", [])]
        total += round(sum(step["timeout"] for step in once + each_run * work["runs"]))
    return total
