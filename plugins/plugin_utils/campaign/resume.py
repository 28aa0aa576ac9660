"""Which results folder and which stored plan a command goes on with."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from ..analysis import schedule
from ..kernel import proof
from ..model.errors import Refused
from ..model.plan import Plan
from ..model.trial import Campaign
from ..records.store import HostStore


def is_unfinished(campaign: Campaign) -> bool:
    plan, ending = campaign["plan"], campaign["ending"]
    if not plan or plan["imported"]:
        return False
    return not (ending and ending["restored"]) or schedule.next_visit(plan, campaign["trials"]) is not None


def results_folder(given: str | None, hosts: list[str], resume: bool) -> Path:
    """The user's folder, else the latest if it is unfinished for these hosts, else a new name. Nothing is made."""
    if given:
        return Path(given).expanduser().absolute()
    latest = Path("results/latest")
    if resume and any(is_unfinished(HostStore(latest, host).load()) for host in hosts):
        return latest.resolve()
    stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
    names = (latest.with_name(stamp + (f"_{n}" if n > 1 else "")).absolute() for n in count(1))
    return next(name for name in names if not name.exists())


def link_latest(folder: Path) -> None:
    draft = folder.with_name(f".latest.{os.getpid()}")
    draft.symlink_to(folder.name)
    draft.replace(folder.with_name("latest"))


def stored_plan(fresh: Plan, store: HostStore, on_host: Plan | None, resume: bool) -> Plan | None:
    """The frozen plan to go on with, or None to start afresh. Raises Refused if the campaign is no longer the same."""
    in_results, folder = store.load()["plan"], store.folder.parents[1]
    if in_results and (not resume or in_results["imported"]):
        raise Refused(f"bench_results: {folder} holds results, which are never overwritten; name another folder")
    stored = in_results or (on_host if resume else None)
    if stored and stored["host"] != fresh["host"]:
        raise Refused(f"the host has an unfinished campaign under the name {stored['host']}; see bench_resume")
    found = list(differences(stored, fresh)) if stored else []
    if found:
        where = f"in {folder}" if in_results else "left unfinished on the host"
        raise Refused(
            *(f"the campaign {where} cannot go on: {each}" for each in found),
            "bench_resume: set it to never, with a new results folder if you name one, to start afresh",
        )
    return stored


def differences(stored: Plan, fresh: Plan) -> Iterator[str]:
    yield from _differing("", stored["inputs"], fresh["inputs"])
    # The state has the memory, with a tolerance.
    hardware = ({**(plan["hardware"] or {}), "memory_mb": None, "distribution": None} for plan in (stored, fresh))
    yield from _differing("the host's ", *hardware)
    yield from _differing("the host's command line", stored["default_cmdline"], fresh["default_cmdline"])
    changes = proof.changes(stored["default_state"], fresh["default_state"])
    if changes:
        yield f"the host's {proof.describe(changes)}"


def _differing(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        prefix = path + "." if path and not path.endswith(" ") else path
        for key in sorted({*old, *new}):
            yield from _differing(prefix + key, old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differing(f"{path}[{index}]", *pair)
    elif old != new:
        yield f"{path} was {'unset' if old is None else old}, and is {'unset' if new is None else new}"
