"""Which results folder and which stored plan a command goes on with."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from ...module_utils.system import cmdline, files
from ..analysis import schedule
from ..kernel import proof
from ..model.errors import Refused
from ..model.plan import Plan
from ..model.trial import Campaign
from ..records.store import Damaged, HostStore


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
    if resume and _can_go_on([HostStore(latest, host) for host in hosts]):
        return latest.resolve()
    stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
    names = (latest.with_name(stamp + (f"_{n}" if n > 1 else "")).absolute() for n in count(1))
    return next(name for name in names if not name.exists())


def check_writable(folder: Path, hosts: list[str], linked: bool) -> None:
    """Raises Refused unless results can be stored there. Nothing is left behind."""
    latest = folder.with_name("latest")
    if linked and latest.exists() and not latest.is_symlink():
        raise Refused(f"{latest} is in the way of the link to the latest results; move it, or set bench_results")
    needed = [folder, *([folder.parent] if linked else [])]
    needed += [HostStore(folder, host).folder / kind for host in hosts for kind in ("", "raw", "trials", "endings")]
    for existing in {next(each for each in (path, *path.parents) if os.path.lexists(each)) for path in needed}:
        try:
            with tempfile.TemporaryDirectory(dir=existing, prefix=".") as scratch:
                # Each file is put in place by a hard link, which some shared folders cannot make.
                files.write_new(os.path.join(scratch, "probe"), "probe")
        except OSError as error:
            raise Refused(f"bench_results: cannot write in {existing}: {error.strerror}") from error


def link_latest(folder: Path) -> None:
    draft = folder.with_name(f".latest.{os.getpid()}")
    draft.symlink_to(folder.name)
    draft.replace(folder.with_name("latest"))


def stored_plan(fresh: Plan, store: HostStore, on_host: Plan | None, resume: bool) -> Plan | None:
    """The frozen plan to go on with, or None to start afresh. Raises Refused if the campaign is no longer the same."""
    folder = store.folder.parents[1]
    try:
        in_results = store.load()["plan"]
    except Damaged as damage:
        remedy = "bench_results: name a new folder, and an unfinished campaign goes on from the host's own copy"
        raise Refused(*damage.problems, remedy) from damage
    if in_results and (not resume or in_results["imported"]):
        raise Refused(f"bench_results: {folder} holds results, which are never overwritten; name another folder")
    stored = in_results or (on_host if resume else None)
    if stored and stored["host"] != fresh["host"]:
        raise Refused(f"the host has an unfinished campaign under the name {stored['host']}; see bench_resume")
    # Only the host can give a digest to a secret that release 0.1.0 stored in clear.
    known = on_host if stored and on_host and on_host["id"] == stored["id"] and _lacks_digests(stored) else stored
    found = list(differences(known, fresh)) if known else []
    if found:
        where = f"in {folder}" if in_results else "left unfinished on the host"
        raise Refused(
            *(f"the campaign {where} cannot go on: {each}" for each in found),
            "bench_resume: set it to never, with a new results folder if you name one, to start afresh",
        )
    return stored


def differences(stored: Plan, fresh: Plan) -> Iterator[str]:
    if _lacks_digests(stored):
        fresh = json.loads(cmdline.without_digests(json.dumps(fresh)))
    yield from _differing("", stored["inputs"], fresh["inputs"])
    # The state has the memory, with a tolerance.
    hardware = ({**(plan["hardware"] or {}), "memory_mb": None, "distribution": None} for plan in (stored, fresh))
    yield from _differing("the host's ", *hardware)
    yield from _differing("the host's command line", stored["default_cmdline"], fresh["default_cmdline"])
    changes = proof.changes(stored["default_state"], fresh["default_state"])
    if changes:
        yield f"the host's {proof.describe(changes)}"


def _can_go_on(stores: list[HostStore]) -> bool:
    """A damaged folder is left as it is. The hosts' own copies then tell whether there is anything to resume."""
    try:
        campaigns = [store.load() for store in stores]
    except Refused:
        return False
    return any(map(is_unfinished, campaigns)) and not any(store.lost_its_ending() for store in stores)


def _lacks_digests(plan: Plan) -> bool:
    return cmdline.BLANK in json.dumps([plan["default_cmdline"], plan["variants"]])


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
