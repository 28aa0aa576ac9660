"""The options that a version of arangobench would refuse, ignore or get wrong."""

from __future__ import annotations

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


def problems(options: dict[str, Any], version: arangodb.Version | None) -> list[str]:
    found = [
        f"{key}: {options[key]} is not from {least} to {most}"
        for key, (least, most) in LIMITS.items()
        if options.get(key) is not None and not least <= options[key] <= most
    ]
    case = options["test_case"]
    if case == "version" and options.get("complexity") is not None:
        found.append("complexity: the test case version would ignore it")
    if version is None:
        return found
    if case in (OLD_CASES if version >= CASES_RENEWED else NEW_CASES):
        found.append(f"test_case: arangobench {arangodb.dotted(version)} has no {case}")
    if options["batch_size"] and version >= arangodb.BATCHES_IGNORED:
        found.append(f"batch_size: arangobench {arangodb.dotted(version)} would ignore it, as all from 3.12.3 do")
    return found
