"""Runs one job at a time, detached, so that it outlives the connection. Asking again for a job only waits for it."""

import fcntl
import os
import select
import signal
import sys
import time
import traceback
from typing import Any, Callable, Dict, List, Optional

from ..boot import deadline
from ..servers import running, unnoted
from ..system import counters, files, processes, state, switches
from ..system.commands import HostError
from . import archive, executor, lease
from .steps import Step, StepFailed, StepRunner

Record = Dict[str, Any]


def trial(home: str, job: str, campaign: str, record: Record, work: Dict[str, Any]) -> Optional[Record]:
    """Complete a trial's record with its runs, and keep it. None if the job was lost to a reboot or a kill."""

    def measure() -> Record:
        started = time.monotonic()
        packages = counters.packages_changed_at()
        workloads = {name: _workload(home, job, steps, work) for name, steps in work["workloads"]}
        return dict(
            record,
            workloads=workloads,
            left=state.reading(work["sides"]["server"]["process"]),
            packages_changed=counters.packages_changed_at() != packages,
            seconds=record["seconds"] + time.monotonic() - started,
        )

    path = archive.record_path(home, campaign, record["number"])
    if not os.path.exists(path) and record["entered"]["boot_id"] != switches.boot_id():
        return None
    return _result(home, job, path, measure)


def workloads(home: str, job: str, work: Dict[str, Any]) -> Optional[Record]:
    """Run workloads outside any trial, until one cannot be set up."""

    def execute() -> Record:
        records = {}
        for name, steps in work["workloads"]:
            records[name] = _workload(home, job, steps, work)
            if records[name]["error"]:
                break
        return records

    return _passing_result(home, job, execute)


def steps(home: str, job: str, steps: List[Step], secrets: Optional[Dict[str, str]] = None) -> Optional[Record]:
    def execute() -> Record:
        results: List[Record] = []
        try:
            StepRunner(home, {}, secrets or {}).run(steps, results)
        except StepFailed as failure:
            return {"steps": results, "error": str(failure)}
        return {"steps": results, "error": None}

    return _passing_result(home, job, execute)


def cancel(home: str) -> Dict[str, bool]:
    """End the running job, and stop the server of one that was killed."""
    is_running = lease.is_locked(lease.job_lock(home))
    if is_running:
        # The job holds the lock for as long as it lives, so this id is still its own.
        if _latest(home).get("pid"):
            processes.send([_latest(home)["pid"]], signal.SIGTERM)
        with open(lease.job_lock(home)) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
    latest = _latest(home)
    if latest.get("unfinished") and latest["boot_id"] == switches.boot_id():
        runner = StepRunner(home, {}, {})
        for step in latest["unfinished"]:
            runner.attempt(step)
        _note(home, latest["job"])
    return {"changed": is_running}


def clear(home: str, work: str) -> Dict[str, bool]:
    """Leave no job and no server of ours running."""
    cancelled = cancel(home)["changed"]
    names, leftovers = running.names(home), unnoted.leftovers(work)
    for name in names:
        running.stop(home, name)
    unnoted.stop(work, leftovers)
    return {"changed": cancelled or bool(names or leftovers)}


def _workload(home: str, job: str, steps: Dict[str, Any], work: Dict[str, Any]) -> Record:
    # A command of the user's may hold a secret, and a signal stops the server as surely.
    teardown = [dict(step, politely=None) for step in steps.get("teardown", [])]
    _note(home, job, pid=os.getpid(), unfinished=teardown)
    return executor.workload(StepRunner(home, work["sides"], work["secrets"]), steps, work["runs"])


def _passing_result(home: str, job: str, work: Callable[[], Record]) -> Optional[Record]:
    """Kept only until the next job."""
    path = os.path.join(home, "steps.json")
    if _latest(home).get("job") != job:
        cancel(home)
        files.remove(path)
    return _result(home, job, path, work)


def _result(home: str, job: str, path: str, work: Callable[[], Record]) -> Optional[Record]:
    if _latest(home).get("job") != job and not os.path.exists(path):
        cancel(home)
        _detach(home, job, path, work)
    _wait(home)
    record: Optional[Record] = files.read_json(path)
    if record is None and _latest(home).get("crash"):
        raise HostError(f"the runner crashed: {_latest(home)['crash']}")
    return record


def _detach(home: str, job: str, path: str, work: Callable[[], Record]) -> None:
    with open(lease.job_lock(home), "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the child inherits it, and holds it until it ends
        _note(home, job)
        child = os.fork()
        if child:
            os.waitpid(child, 0)
            return
        try:
            os.setsid()
            if os.fork():  # leave the caller's process tree too
                os._exit(0)
            nothing = os.open(os.devnull, os.O_RDWR)
            for descriptor in range(3):
                os.dup2(nothing, descriptor)
            signal.signal(signal.SIGTERM, _end)
            _note(home, job, pid=os.getpid())
            archive.write(home, path, work())
            _note(home, job)
        except Exception:
            _note(home, job, crash=traceback.format_exc())
        finally:
            deadline.move(home, 0)
            os._exit(0)


def _end(*_: object) -> None:
    raise SystemExit


def _wait(home: str) -> None:
    """Sleep until the job ends, or until nobody listens any more."""
    ended, holding = os.pipe()
    with lease.show_waiting(home) as waiting:
        watcher = os.fork()
        if not watcher:
            waiting.close()
            os.closerange(0, 3)
            fcntl.flock(os.open(lease.job_lock(home), os.O_RDONLY), fcntl.LOCK_SH)
            os._exit(0)
        os.close(holding)
        events = select.poll()
        events.register(ended, 0)
        events.register(sys.stdout, 0)
        hung_up = [descriptor for descriptor, __ in events.poll()]
        os.kill(watcher, signal.SIGKILL)
        os.waitpid(watcher, 0)
    if ended not in hung_up:
        raise SystemExit


def _note(home: str, job: str, **progress: object) -> None:
    note = dict(progress, job=job, boot_id=switches.boot_id())
    archive.write(home, os.path.join(home, "job.json"), note, files.write)


def _latest(home: str) -> Record:
    return files.read_json(os.path.join(home, "job.json")) or {}
