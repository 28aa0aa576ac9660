"""The host's counters, read just before and just after a run."""

import glob
import os
import time
from typing import Dict, Optional

from . import files, processes

PACKAGE_DATABASES = (
    "/var/lib/dpkg/status",
    "/var/lib/rpm/Packages",
    "/var/lib/rpm/rpmdb.sqlite",
)


def cpu_times() -> Dict[str, float]:
    lines = {line.split()[0]: line.split()[1:] for line in files.read_value("/proc/stat").splitlines()}
    seconds = (int(ticks) / processes.TICKS_PER_SECOND for ticks in lines["cpu"][:8])
    user, nice, system, idle, iowait, irq, softirq, steal = seconds
    return {
        "context_switches": int(lines["ctxt"][0]),
        "user_seconds": user + nice,
        "system_seconds": system + irq + softirq,
        "iowait_seconds": iowait,
        "idle_seconds": idle,
        "steal_seconds": steal,
    }


def snapshot(server: Optional[int]) -> Dict[str, float]:
    paging = dict(line.split() for line in files.read_value("/proc/vmstat").splitlines())
    throttles = glob.glob("/sys/devices/system/cpu/cpu*/thermal_throttle/*_throttle_count")
    counters = {
        "read_bytes": 1024.0 * int(paging.get("pgpgin", 0)),
        "written_bytes": 1024.0 * int(paging.get("pgpgout", 0)),
        "throttles": sum(int(files.read_value(path) or 0) for path in throttles),
    }
    counters.update(_process_times(server))
    return dict(counters, seconds=time.monotonic(), **cpu_times())


def since(before: Dict[str, float], server: Optional[int]) -> Dict[str, float]:
    return {name: round(value - before[name], 6) for name, value in snapshot(server).items()}


def packages_changed_at() -> float:
    return max((os.stat(path).st_mtime for path in PACKAGE_DATABASES if os.path.exists(path)), default=0.0)


def _process_times(server: Optional[int]) -> Dict[str, float]:
    """CPU time of the server with its children, dead or alive, and of every process that is not ours."""
    ours = {os.getpid(), server}
    for __ in range(10):
        reaped = _reaped_seconds(server)
        found = {int(name): processes.find(name) for name in os.listdir("/proc") if name.isdigit()}
        # A backend that is reaped during the scan would count twice, or not at all.
        if _reaped_seconds(server) == reaped:
            break
    times = {"server_cpu_seconds": 0.0, "other_cpu_seconds": 0.0}
    for pid, process in found.items():
        if not process:
            continue
        parent, seconds = process.parent, process.own_seconds + process.reaped_seconds
        if server in (pid, parent):
            times["server_cpu_seconds"] += seconds
        elif not ours & {pid, parent} and 2 not in (pid, parent):  # kernel threads work for the benchmark
            times["other_cpu_seconds"] += seconds
    return times


def _reaped_seconds(pid: Optional[int]) -> float:
    process = processes.find(pid)
    return process.reaped_seconds if process else 0.0
