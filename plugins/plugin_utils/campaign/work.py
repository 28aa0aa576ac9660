"""Workloads as work for the host's runner: each tool's steps inside its server's."""

from __future__ import annotations

from typing import Any, TypedDict

from ..model.plan import Cpus, Workload
from ..model.secrets import Secrets, revealed
from ..model.steps import Steps
from ..servers import lifecycle
from ..servers.registry import load_server
from ..tools.registry import load_tool

SPARE_SECONDS = 60

# The per-process mitigations of one variant's "server" and "client".
Mitigations = dict[str, dict[str, bool]]
UNMITIGATED: Mitigations = {"server": {}, "client": {}}


class Assignment(TypedDict):
    name: str
    steps: list[Steps]  # for each variant
    in_turns: bool  # or one variant after the other
    cpus: Cpus


class Work(TypedDict):
    """It holds the secrets, and so goes to the host alone."""

    variants: list[Mitigations]
    workloads: list[Assignment]
    runs: int
    secrets: Secrets


def steps_of(workload: Workload, found: dict[str, Any], place: int = 0) -> Steps:
    """`found` is what each server has found on the host. Servers that are up together each have a place."""
    tool = load_tool(workload["tool"])
    server, host = load_server(tool.server), found[tool.server]
    if place and server.beside:
        host = server.beside(host, place)
    return lifecycle.around(server.instance(host, workload), tool.steps(workload, host))


def make(
    workloads: list[Workload],
    found: dict[str, Any],
    secrets: Secrets,
    runs: int,
    variants: list[Mitigations],
    users_cpus: Cpus,
) -> Work:
    assignments: list[Assignment] = []
    for workload in revealed(workloads, secrets):
        in_turns = workload.get("in_turns", False)
        steps = [steps_of(workload, found, place * in_turns) for place in range(len(variants))]
        cpus = users_cpus if any(users_cpus.values()) else workload.get("cpus", {})
        assignments.append({"name": workload["name"], "steps": steps, "in_turns": in_turns, "cpus": cpus})
    return {"variants": variants, "workloads": assignments, "runs": runs, "secrets": secrets}


def most_seconds(work: Work) -> float:
    total = SPARE_SECONDS
    for steps in (each for workload in work["workloads"] for each in workload["steps"]):
        warmup = steps.get("warmup", {})
        once = [*steps["setup"], *steps["teardown"], *warmup.get("steps", []) * warmup.get("most", 1)]
        each_run = [*steps.get("before", []), *steps["run"], *steps.get("after", [])]
        total += round(sum(step["timeout"] for step in once + each_run * work["runs"]))
    return total
