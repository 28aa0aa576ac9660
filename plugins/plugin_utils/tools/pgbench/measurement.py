"""The number in one run of pgbench."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from ...model.errors import InvalidRun
from ...model.measurement import Measurement
from ...model.plan import Workload
from ...model.record import RawRun
from . import output


def measure(workload: Workload, run: RawRun) -> Measurement:
    options, results = workload["options"], run["steps"]
    report = output.parse(results["pgbench"]["output"], options["reconnect"])
    transactions = report["transactions"]
    figures = {
        "tps": report["tps"],
        "failed": report["failed"],
        "latency_ms": report["latency_ms"],
        "lag_ms": report["lag_ms"],
        "cpu_ms": 1000 * run["counters"].get("server_cpu_seconds", 0) / transactions,
    }
    if "latencies" in results:
        figures |= {f"latency_p{rank}_ms": value for rank, value in json.loads(results["latencies"]["output"]).items()}
    for number, statement in enumerate(report["statements"], 1):
        figures[f"statement {number} ms: {statement['text']}"] = statement["latency_ms"]

    value = figures.get("tps" if options["metric"] == "tps" else f"{options['metric']}_ms")
    if not value or value < 0:
        raise InvalidRun(f"the run was too short to measure {options['metric']}")
    details = {name: figure for name, figure in figures.items() if figure is not None}
    return Measurement(value, transactions, details=details, notes=_notes(options, run, transactions))


def _notes(options: dict[str, Any], run: RawRun, transactions: int) -> list[str]:
    notes = []
    if options["server"]["writes"]:
        before, after = (
            re.findall("Latest checkpoint location:.*", run["steps"][name]["output"])
            for name in ("control before", "control after")
        )
        if before == after:
            notes.append("the run spans no checkpoint")
    if options["rate"]:
        # Arrivals are a Poisson process, so a short run may fall some deviations short by chance.
        expected = options["rate"] * options["seconds"]
        if transactions < 0.98 * expected - 4 * math.sqrt(expected):
            notes.append("the server did not keep up with the rate")
    return notes
