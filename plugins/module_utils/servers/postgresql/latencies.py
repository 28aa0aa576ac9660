"""pgbench's logs of single transactions, in the server's run folder."""

import collections
import glob
import json
import os
from typing import Dict, List


def read(run: str, percentiles: List[int]) -> str:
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


def forget(run: str) -> None:
    for path in _transaction_logs(run):
        os.unlink(path)


def _transaction_logs(run: str) -> List[str]:
    return glob.glob(os.path.join(glob.escape(run), "pgbench_log.*"))
