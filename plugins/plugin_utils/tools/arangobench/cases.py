"""The options that a version of arangobench would refuse, ignore or get wrong."""

from __future__ import annotations

import math
from typing import Any

from ...servers.arangodb import instance as arangodb

LIMITS = {
    "requests": (1, 10**9),
    "complexity": (1, 10**4),
    "concurrency": (1, 1024),
    "batch_size": (0, 10**5),
}
CASES_RENEWED = (3, 10)
OLD_CASES = {"hash", "skiplist", "shapes", "shapes-append", "random-shapes", "aqlv8"}
NEW_CASES = {"persistent-index"}
# All other cases make their keys from a counter in each thread.
KEYLESS_CASES = {"document", "import-document", "version"}
# These use each key in one request. The other keyed cases insert a document, and then read or change it.
INSERT_ONLY_CASES = {"aqlinsert", "aqlv8"}
THREE_STEP_CASES = {"shapes", "random-shapes"}


def problems(options: dict[str, Any], version: arangodb.Version | None) -> list[str]:
    found = [
        f"{key}: {options[key]} is not from {least} to {most}"
        for key, (least, most) in LIMITS.items()
        if options.get(key) is not None and not least <= options[key] <= most
    ]
    case = options["test_case"]
    if case == "version" and options.get("complexity") is not None:
        found.append("complexity: the test case version would ignore it")
    if case not in KEYLESS_CASES:
        found += _key_problems(case, options)
    if version is None:
        return found
    if case in (OLD_CASES if version >= CASES_RENEWED else NEW_CASES):
        found.append(f"test_case: arangobench {arangodb.dotted(version)} has no {case}")
    if options["batch_size"] and version >= arangodb.BATCHES_IGNORED:
        found.append(f"batch_size: arangobench {arangodb.dotted(version)} would ignore it, as all from 3.12.3 do")
    return found


def _key_problems(case: str, options: dict[str, Any]) -> list[str]:
    found = []
    if options["async"] and case not in INSERT_ONLY_CASES:
        found.append(
            f"async: the server could run the requests of {case} out of order, and arangobench would not see them "
            "fail. Leave async out, or use the test case document"
        )
    requests, threads = options["requests"], options["concurrency"]
    if threads > 1 and not _ranges_stay_apart(case, requests, threads):
        found.append(
            f"concurrency: with {threads} threads and {requests:,} requests, one thread of {case} could use another's "
            "keys and fail the run. Use one thread, or the test case document"
        )
    return found


def _ranges_stay_apart(case: str, requests: int, threads: int) -> bool:
    """Threads take requests from one pool, so a fast one may do them all. Their counters start this far apart."""
    distance = 1000 * math.ceil(requests / threads / 1000) + 10_000
    # A counter that starts in the middle of a cycle reads a document that was never inserted.
    return requests <= distance and (case not in THREE_STEP_CASES or distance % 3 == 0)
