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
from ..system import counters, files, state, switches
from ..system.commands import HostError
from . import archive, lease
from .executor import Executor, Step, StepFailed

Record = Dict[str, Any]


def trial(home: str, job: str, campaign: str, record: Record, work: Dict[str, Any]) -> Optional[Record]:
    """Complete a trial's record with its runs, and keep it. None if the job was lost to a reboot or a kill."""

    def measure() -> Record:
        started = time.monotonic()
        packages = counters.packages_changed_at()
        executor = Executor(home, work["process"], work["cpus"])
        workloads = {}
        for name, steps in work["workloads"]:
            _note(home, job, pid=os.getpid(), teardown=steps.get("teardown"))
            workloads[name] = executor.workload(steps, work["runs"])
        return dict(
            record,
            workloads=workloads,
            left=state.reading(work["process"]),
            packages_changed=counters.packages_changed_at() != packages,
            seconds=record["seconds"] + time.monotonic() - started,
        )

    path = archive.record_path(home, campaign, record["number"])
    if not os.path.exists(path) and record["entered"]["boot_id"] != switches.boot_id():
        return None
    return _result(home, job, path, measure)


def steps(home: str, job: str, steps: List[Step]) -> Optional[Record]:
    def execute() -> Record:
        results: List[Record] = []
        try:
            Executor(home, {}, {}).steps(steps, results)
        except StepFailed as failure:
            return {"steps": results, "error": str(failure)}
        return {"steps": results, "error": None}

    path = os.path.join(home, "steps.json")
    if _latest(home).get("job") != job:
        cancel(home)
        files.remove(path)
    return _result(home, job, path, execute)


def cancel(home: str) -> Dict[str, bool]:
    """End the running job, and stop the server of one that was killed."""
    running = lease.is_locked(lease.job_lock(home))
    if running:
        if _latest(home).get("pid"):
            os.kill(_latest(home)["pid"], signal.SIGTERM)
        with open(lease.job_lock(home)) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
    latest = _latest(home)
    if latest.get("teardown") and latest["boot_id"] == switches.boot_id():
        Executor(home, {}, {}).tear_down(latest["teardown"])
        _note(home, latest["job"])
    return {"changed": running}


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
