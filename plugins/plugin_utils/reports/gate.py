"""bench_fail_when: a JMESPath expression over the summary."""

from __future__ import annotations

import json
from typing import Any

from ..model.summary import Summary

MOST_FAILURES = 30


def failures(expression: str, summary: Summary) -> list[str]:
    import jmespath

    problems = [
        f"bench_fail_when cannot judge {_name(row)}: it has no interval ({row['verdict']})"
        for row in summary["comparisons"]
        if row["ci_low"] is None
    ]
    problems += [
        f"bench_fail_when cannot judge {_name(row)}: the client was the limit, so the server's cost may be larger"
        for row in summary["comparisons"]
        if row["limit"] == "client"
    ]
    problems += [
        f"bench_fail_when cannot judge how {_name(moved)} has moved: {moved['reason'] or 'it has no interval'}"
        for moved in summary["movements"]
        if "movements" in expression and moved["earlier_pct"] is not None and moved["ci_low"] is None
    ]
    try:
        found = jmespath.search(expression, summary)
    except (jmespath.exceptions.JMESPathError, TypeError) as error:
        problems.insert(0, f"bench_fail_when could not be evaluated: {error}")
    else:
        matches = found if isinstance(found, list) else [found] if found else []
        problems[:0] = [f"bench_fail_when matched {_name(match)}" for match in matches]
    if len(problems) > MOST_FAILURES:
        problems[MOST_FAILURES:] = [f"and {len(problems) - MOST_FAILURES} more"]
    return problems


def _name(match: Any) -> str:
    if isinstance(match, dict) and match.keys() >= {"host", "workload", "variant", "baseline"}:
        return f"{match['variant']} against {match['baseline']} on {match['workload']} ({match['host']})"
    return json.dumps(match)[:200]
