"""One host's trials: entering, measuring, and keeping each record on both the host and the controller."""

from __future__ import annotations

import time
from datetime import datetime, timezone
from functools import cached_property
from typing import Any, cast
from uuid import uuid4

from ..analysis import schedule
from ..model.plan import Plan
from ..model.steps import Steps
from ..model.trial import Ending
from ..planning.plan import is_guarded
from ..records import judge
from ..records.judge import Record
from ..records.store import HostStore
from ..tools.registry import load_tool
from .remote import Remote, Unreachable

Visit = dict[str, Any]


class Loop:
    def __init__(self, store: HostStore, remote: Remote) -> None:
        campaign = store.load()
        self.store = store
        self.remote = remote
        self.plan = cast(Plan, campaign["plan"])  # open() has frozen it
        self.trials = campaign["trials"]

    @classmethod
    def open(cls, store: HostStore, remote: Remote, plan: Any) -> Loop:
        """Freeze the plan, and give each side the records that only the other has."""
        remote.call("agent.archive.open_campaign", {"plan": plan})
        if store.load()["plan"] is None:
            store.add("plan.json", plan)
        if store.numbers("endings"):
            add_ending(store, False, [], None)  # the last one no longer holds
        campaign = {"campaign": plan["id"]}
        here, there = set(store.numbers("raw")), set(remote.call("agent.archive.numbers", campaign))
        if there - here:
            for record in remote.call("agent.archive.records", {**campaign, "wanted": sorted(there - here)}):
                store.add_numbered("raw", record["number"], record)
        if here - there:
            records = [store.read_numbered("raw", number) for number in here - there]
            remote.call("agent.archive.keep", {**campaign, "records": records})
        for number in sorted((here | there) - set(store.numbers("trials"))):
            store.add_numbered("trials", number, judge.trial(plan, store.read_numbered("raw", number)))
        return cls(store, remote)

    @cached_property
    def progress(self) -> schedule.Progress:
        return schedule.Progress(self.plan, self.trials)

    def next_visit(self, last_boot_id: str | None) -> Visit | None:
        visit = self.progress.next_visit()
        if visit is None:
            return None
        number = self.trials[-1]["number"] + 1 if self.trials else 1
        return {
            "number": number,
            "round": visit.round,
            "variant": judge.variant_of(self.plan, visit.variant),
            "workloads": visit.workloads,
            "marker": f"{number}-{uuid4().hex[:8]}",
            "last_boot_id": last_boot_id,
            "started": time.time(),
        }

    def enter(self, visit: Visit, initramfs_microcode: str | None) -> tuple[Record, str | None]:
        """What the host is like in this variant, and why that fails the proof, if it does."""
        variant = visit["variant"]
        request = {"guarded": is_guarded(self.plan), "runtime": variant["runtime"], "process": variant["process"]}
        entered = self.remote.call("boot.default_boot.enter", request)
        if initramfs_microcode:
            entered["state"]["initramfs_microcode"] = initramfs_microcode
        return entered, judge.entry_failure(self.plan, self.trials, visit, entered)

    def measure(
        self, visit: Visit, entered: Record, provisioned: dict[str, Any], cpus: dict[str, Any], limits: dict[str, Any]
    ) -> None:
        by_name = {workload["name"]: workload for workload in self.plan["workloads"]}
        workloads = [by_name[name] for name in visit["workloads"]]
        steps = {each["name"]: load_tool(each["tool"]).steps(each, provisioned[each["tool"]]) for each in workloads}
        runs = self.plan["rules"]["runs"]
        request = {
            "job": visit["marker"],
            "campaign": self.plan["id"],
            "record": _record(visit, entered, None),
            "work": {
                "workloads": list(steps.items()),
                "runs": runs,
                "process": visit["variant"]["process"],
                "cpus": cpus,
            },
        }
        timeout = 60 + sum(_most_seconds(each, runs) for each in steps.values())
        if not self.plan["reboots"]:
            self.remote.reconnect()
        record = self.remote.recovering(
            lambda: self.remote.call("agent.runner.trial", request, timeout, patience=0), limits
        )
        if record:
            self._keep(record)
        else:
            self.record_failure(visit, entered, "the host went down, or the runner was killed, during the trial")

    def record_failure(self, visit: Visit, entered: Record, failure: str, lost: bool = False) -> None:
        """A lost host ends the campaign. Its failure is kept all the same, so that a resume counts the attempt."""
        record = _record(visit, entered, failure)
        if not lost:
            self.remote.call("agent.archive.keep", {"campaign": self.plan["id"], "records": [record]})
        self._keep(record)
        if lost:
            raise Unreachable(f"the host was lost in the variant {record['variant']}: {failure}")

    def _keep(self, record: Record) -> None:
        trial = judge.trial(self.plan, record)
        self.store.add_numbered("raw", record["number"], record)
        self.store.add_numbered("trials", record["number"], trial)
        self.trials.append(trial)


def add_ending(store: HostStore, restored: bool, differences: list[str], error: str | None) -> Ending:
    ended = datetime.now(timezone.utc).isoformat(timespec="seconds")
    ending: Ending = {"ended": ended, "restored": restored, "differences": differences, "error": error}
    store.add_numbered("endings", max(store.numbers("endings"), default=0) + 1, ending)
    return ending


def _record(visit: Visit, entered: Record, failure: str | None) -> Record:
    return {
        "number": visit["number"],
        "round": visit["round"],
        "variant": visit["variant"]["name"],
        "started": visit["started"],
        "seconds": time.time() - visit["started"],
        "entered": entered,
        "failure": failure,
    }


def _most_seconds(steps: Steps, runs: int) -> float:
    warmup = steps.get("warmup", {})
    once = [*steps.get("setup", []), *steps.get("teardown", []), *warmup.get("steps", []) * warmup.get("most", 1)]
    each_run = [*steps.get("before", []), *steps["run"], *steps.get("after", [])]
    return sum(step["timeout"] for step in once + each_run * runs)
