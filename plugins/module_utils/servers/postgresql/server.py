"""A private PostgreSQL server's files and processes. One runs at a time.

Its run folder holds the socket, the configuration, scripts and logs. It is made anew for each start, and belongs to the
server's user alone.
"""

import collections
import contextlib
import glob
import json
import os
import pwd
import signal
import time
from typing import Dict, List

from ...system import files
from ...system.commands import HostError

LOG = "server.log"
SHOWN_LOG_BYTES = 3000
SHUTDOWN_SECONDS = 120


def prepare(run: str, user: str, label: str, cluster: str, texts: Dict[str, str]) -> None:
    """Make the run folder with these files in it, whatever an earlier server left behind."""
    stop(run, user, label)
    # After a power cut this may name a stranger, and PostgreSQL would refuse to start.
    files.remove(os.path.join(cluster, "postmaster.pid"))
    files.make_private_folder(run, user)
    for name, text in texts.items():
        with open(os.path.join(run, name), "x", encoding="utf-8") as file:
            file.write(text)


def confirm_start(run: str, user: str, label: str, cluster: str) -> None:
    """pg_ctl only points at the log when a start fails."""
    if not _processes(user, label) or not os.path.exists(os.path.join(cluster, "postmaster.pid")):
        raise HostError(f"PostgreSQL did not start: {_end_of_log(run)}")


def stop(run: str, user: str, label: str, discard: bool = False) -> str:
    """End the server, or what is left of one, and return the end of its log. `discard` skips the last checkpoint."""
    for pid, is_postmaster in _processes(user, label).items():
        if is_postmaster:
            _signal(pid, signal.SIGQUIT if discard else signal.SIGINT)
    patience = time.monotonic() + SHUTDOWN_SECONDS
    while True:
        remaining = _processes(user, label)
        if not remaining:
            break
        # Backends outlive a killed postmaster for as long as their query runs.
        if not any(remaining.values()) or time.monotonic() > patience:
            for pid in remaining:
                _signal(pid, signal.SIGKILL)
        time.sleep(0.05)
    log = _end_of_log(run)
    files.remove_folder(run)
    return log


def latencies(run: str, percentiles: List[int]) -> str:
    """Percentiles in milliseconds, as JSON, from the transaction logs of the last run. The logs are removed."""
    counts: Dict[int, int] = collections.Counter()
    for path in _transaction_logs(run):
        with open(path, encoding="ascii") as log:
            for line in log:
                microseconds = line.split()[2]
                if microseconds.isdigit():  # else "skipped" or "failed"
                    counts[int(microseconds)] += 1
    forget_latencies(run)

    total = sum(counts.values())
    found: Dict[int, float] = {}
    seen = 0
    for latency in sorted(counts):
        seen += counts[latency]
        for percentile in percentiles:
            if 100 * seen >= percentile * total:
                found.setdefault(percentile, latency / 1000)
    return json.dumps(found)


def forget_latencies(run: str) -> None:
    for path in _transaction_logs(run):
        os.unlink(path)


def _transaction_logs(run: str) -> List[str]:
    return glob.glob(os.path.join(glob.escape(run), "pgbench_log.*"))


def _processes(user: str, label: str) -> Dict[int, bool]:
    """Our server's processes, true for the postmaster. Known by their label, since a pid file may be stale."""
    uid = pwd.getpwnam(user).pw_uid
    found = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if os.stat(f"/proc/{pid}").st_uid == uid:
                words = files.read_value(f"/proc/{pid}/cmdline").split("\0")
                is_postmaster = f"--cluster-name={label}" in words
                if is_postmaster or words[0].startswith(f"postgres: {label}: "):
                    found[int(pid)] = is_postmaster
    return found


def _signal(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def _end_of_log(run: str) -> str:
    with contextlib.suppress(FileNotFoundError), open(os.path.join(run, LOG), "rb") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - SHOWN_LOG_BYTES))
        return log.read().decode(errors="replace")
    return ""
