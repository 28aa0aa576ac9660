"""Gets a host ready for workloads: finds their servers, loads their data, and tries each workload."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypedDict
from uuid import uuid4

from ...module_utils.system.commands import HostError
from ..model.errors import InvalidRun, Refused
from ..model.measurement import Measurement
from ..model.plan import Cpus, Workload
from ..model.record import RawWorkload
from ..model.secrets import Secrets, revealed
from ..model.server import Load, Site
from ..model.steps import Step, call
from ..planning import run_length
from ..planning.workloads import by_server
from ..servers import lifecycle
from ..servers.registry import load_server
from ..tools.registry import load_tool
from . import work
from .remote import Remote

SPARE_SHARED_BYTES = 4 << 20  # the server rounds its size up, and adds a little for huge pages
UNKNOWN_NOISE_PCT = 100  # of a pilot that finished nothing in most seconds
LOST = "the host rebooted, or the runner was killed, before the work ended"


class Provisioned(TypedDict):
    found: dict[str, Any]  # by server
    versions: dict[str, str]


def run_steps(remote: Remote, steps: list[Step], secrets: Secrets) -> list[Any]:
    """In a job of the runner, which outlives the connection. Returns the steps' results."""
    remote.reconnect()
    timeout = work.SPARE_SECONDS + sum(step["timeout"] for step in steps)
    outcome = remote.call("agent.runner.steps", {"job": uuid4().hex, "steps": steps, "secrets": secrets}, timeout)
    if outcome is None or outcome["error"]:
        raise HostError(outcome["error"] if outcome else LOST)
    return list(outcome["steps"])


@dataclass(frozen=True)
class Provision:
    remote: Remote
    site: Site
    workloads: list[Workload]
    secrets: Secrets

    def find(self) -> Provisioned:
        servers = by_server(self.workloads).items()
        found = {name: load_server(name).find(self.site, own, self.remote.call) for name, own in servers}
        return {
            "found": found,
            "versions": {name: each["version"] for name, each in found.items() if "version" in each},
        }

    def loads(self, found: dict[str, Any]) -> dict[str, tuple[str, Load]]:
        """Each data set that is missing, by name, with its server's name."""
        loads = {}
        for workload in self.workloads:
            tool = load_tool(workload["tool"])
            if load := tool.load(revealed(workload, self.secrets), found[tool.server], self.site):
                loads[load.name] = tool.server, load
        return loads

    def shared_memory_bytes(self, found: dict[str, Any]) -> int:
        """What the largest server maps. No formula knows every version's lock tables and extensions."""
        sizes: dict[str, list[Step]] = {}
        for workload in revealed(self.workloads, self.secrets):
            tool = load_tool(workload["tool"])
            server = load_server(tool.server)
            if not server.without_huge_pages:
                continue
            instance = server.instance(found[tool.server], server.without_huge_pages(tool.brief(workload)))
            look = call("measure the shared memory", "servers.running.shared_bytes", name=tool.server)
            steps = lifecycle.around(replace(instance, after_start=[look]), {})
            sizes.setdefault(str(instance.files), steps["setup"] + steps["teardown"])
        results = run_steps(self.remote, [step for steps in sizes.values() for step in steps], self.secrets)
        mapped = [int(each["output"]) for each in results if each["name"] == "measure the shared memory"]
        return max(mapped) + SPARE_SHARED_BYTES if mapped else 0

    def rehearse(self, found: dict[str, Any]) -> None:
        """Whatever can fail without a reboot fails here."""
        brief = [self._for_default_boot(load_tool(workload["tool"]).brief(workload)) for workload in self.workloads]
        try:
            self.measure(brief, found)
        except Refused as refusal:
            raise Refused(
                "A short run of each workload, made before any trial, failed.", *refusal.problems
            ) from refusal

    def with_run_lengths(self, found: dict[str, Any], entry_seconds: float, cpus: Cpus) -> list[Workload]:
        """The workloads, with a length from an uncounted pilot for each whose user left that to us."""
        pilots = list(filter(None, (load_tool(each["tool"]).pilot(each) for each in self.workloads)))
        measured = self.measure(list(map(self._for_default_boot, pilots)), found, cpus) if pilots else {}
        trial_seconds = entry_seconds + sum(each["setup_seconds"] for each in self.workloads)
        workloads = []
        for workload in self.workloads:
            if workload["name"] in measured:
                noise = measured[workload["name"]].details.get("noise_pct", UNKNOWN_NOISE_PCT)
                seconds = run_length.seconds(noise, trial_seconds, self.site.settings["bench_runs"])
                workload = load_tool(workload["tool"]).with_seconds(workload, seconds, noise)
            workloads.append(workload)
        return workloads

    def measure(
        self, workloads: list[Workload], found: dict[str, Any], cpus: Cpus | None = None
    ) -> dict[str, Measurement]:
        """One run of each, on the host as it is."""
        job = work.make(workloads, found, self.secrets, 1, [work.UNMITIGATED], cpus or {})
        self.remote.reconnect()
        records = self.remote.call("agent.runner.workloads", {"job": uuid4().hex, "work": job}, work.most_seconds(job))
        if records is None:
            raise HostError(LOST)
        measured, problems = {}, []
        for workload in (each for each in workloads if each["name"] in records):
            try:
                measured[workload["name"]] = _measurement(workload, records[workload["name"]])
            except InvalidRun as error:
                advice = load_server(load_tool(workload["tool"]).server).advice(workload, str(error))
                problems.append(f"bench_workloads[{workload['name']}]: {error}\n{advice}".strip())
        if problems:
            raise Refused(*problems)
        return measured

    def _for_default_boot(self, workload: Workload) -> Workload:
        without = load_server(load_tool(workload["tool"]).server).without_huge_pages
        alone: Workload = {**workload, "in_turns": False}
        return without(alone) if without and self.site.boots_with_huge_pages else alone


def _measurement(workload: Workload, raw: RawWorkload) -> Measurement:
    if error := raw["error"] or raw["runs"][0]["error"]:
        raise InvalidRun(error)
    return load_tool(workload["tool"]).measure(workload, raw["runs"][0])
