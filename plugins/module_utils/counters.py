"""The host's counters, read just before and just after a run."""

import contextlib
import glob
import os
import time
from typing import Dict, List, Optional

from . import files

PACKAGE_DATABASES = (
    "/var/lib/dpkg/status",
    "/var/lib/rpm/Packages",
    "/var/lib/rpm/rpmdb.sqlite",
)
_TICK = os.sysconf("SC_CLK_TCK")


def cpu_times() -> Dict[str, float]:
    lines = {line.split()[0]: line.split()[1:] for line in files.read_value("/proc/stat").splitlines()}
    user, nice, system, idle, iowait, irq, softirq, steal = (int(ticks) / _TICK for ticks in lines["cpu"][:8])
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
    for _ in range(10):
        reaped = _stat(server)[13:15]
        stats = {int(name): _stat(int(name)) for name in os.listdir("/proc") if name.isdigit()}
        # A backend that is reaped during the scan would count twice, or not at all.
        if _stat(server)[13:15] == reaped:
            break
    times = {"server_cpu_seconds": 0.0, "other_cpu_seconds": 0.0}
    for pid, stat in stats.items():
        if not stat:
            continue
        parent = int(stat[1])
        seconds = sum(map(int, stat[11:15])) / _TICK
        if server in (pid, parent):
            times["server_cpu_seconds"] += seconds
        elif not ours & {pid, parent} and 2 not in (pid, parent):  # kernel threads work for the benchmark
            times["other_cpu_seconds"] += seconds
    return times


def _stat(pid: Optional[int]) -> List[str]:
    """The fields of /proc/PID/stat after the command's name, which may hold anything."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].decode().split()
    return []
