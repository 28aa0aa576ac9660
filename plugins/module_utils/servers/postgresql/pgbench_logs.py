"""Reads the logs that pgbench leaves in the server's run folder."""

import collections
import glob
import json
import os
from typing import Dict, List

MOST_SECONDS_KEPT = 60


def latencies(run: str, percentiles: List[int]) -> str:
    """Percentiles in milliseconds, as JSON, from the transaction logs of the last run. The logs are removed."""
    counts: Dict[int, int] = collections.Counter()
    for path in _transaction_logs(run):
        with open(path, encoding="ascii") as log:
            for line in log:
                microseconds = line.split()[2]
                if microseconds.isdigit():  # else "skipped" or "failed"
                    counts[int(microseconds)] += 1
    forget(run)

    total = sum(counts.values())
    found: Dict[int, float] = {}
    seen = 0
    for latency in sorted(counts):
        seen += counts[latency]
        for percentile in percentiles:
            if 100 * seen >= percentile * total:
                found.setdefault(percentile, latency / 1000)
    return json.dumps(found)


def counts(run: str, since: int) -> str:
    """From logs with a line for each second: the transactions `before` that second, and in the `seconds` from it on."""
    by_second: Dict[int, int] = collections.Counter()
    for path in _transaction_logs(run):
        with open(path, encoding="ascii") as log:
            for line in log:
                second, transactions = line.split()[:2]
                by_second[int(second)] += int(transactions)
    forget(run)
    later = [count for second, count in sorted(by_second.items()) if second >= since]
    return json.dumps({"before": sum(by_second.values()) - sum(later), "seconds": later[:MOST_SECONDS_KEPT]})


def forget(run: str) -> None:
    for path in _transaction_logs(run):
        os.unlink(path)


def _transaction_logs(run: str) -> List[str]:
    return glob.glob(os.path.join(glob.escape(run), "pgbench_log.*"))
