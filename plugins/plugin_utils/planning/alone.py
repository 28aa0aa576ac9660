"""A role that is used alone: its variables as a campaign's settings, and its workloads as a campaign's would be."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..model.errors import Refused
from ..model.facts import Facts
from ..model.plan import Workload
from ..model.server import Ask, Site
from ..model.settings import Given
from . import checks, keys, plan, workloads


def given_settings(names: list[str], variable: Callable[[str], Any]) -> Given:
    """Each key of bench_NAME from the variable NAME_KEY."""
    sections = {name: entry["options"] for name, entry in keys.sections().items() if name in names}
    values = {name: {key: variable(f"{name}_{key}") for key in options} for name, options in sections.items()}
    return {f"bench_{name}": {key: value for key, value in each.items() if value} for name, each in values.items()}


def given_workloads(tool: str, given: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One workload needs no name, and none needs a tool."""
    return [{"name": tool, **workload, "tool": tool} for workload in given]


def resolve(site: Site, facts: Facts, has_instance: bool, ask: Ask) -> list[Workload]:
    capacity = replace(plan.capacity_of([], facts), has_instance=has_instance)
    matrix = workloads.resolve(workloads.expand(site.settings["bench_workloads"] or []), site.settings, capacity, {})
    problems = [
        *matrix.misfits,
        *checks.data_problems(facts, matrix.disk_bytes, None),
        *workloads.host_problems(site, matrix.workloads, ask),
    ]
    if problems:
        raise Refused(*problems)
    return matrix.workloads


def in_its_own_words(message: str, tool: str) -> str:
    """Name the role's variables in place of a campaign's."""
    message = re.sub(
        rf"\bbench_({'|'.join(keys.sections())})\.",
        lambda found: found[0] if found[1] == "tuning" else f"{found[1]}_",
        message,
    )
    return message.replace("bench_workloads", f"{tool}_workloads")
