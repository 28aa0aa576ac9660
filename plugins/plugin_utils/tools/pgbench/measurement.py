"""The number in one run of pgbench."""

from __future__ import annotations

import json
import math
import re
from statistics import mean, stdev

from ...model.errors import InvalidRun
from ...model.measurement import Measurement
from ...model.plan import Workload
from ...model.record import RawRun
from . import output

CONNECTING_SHARE = 0.02  # of a run, which may pass before the schedule starts


def measure(workload: Workload, run: RawRun) -> Measurement:
    options, results = workload["options"], run["steps"]
    report = output.parse(results["pgbench"]["output"], options["reconnect"])
    counts = json.loads(results["counts"]["output"]) if "counts" in results else {}
    transactions = report["transactions"] - counts.get("before", 0)
    if transactions <= 0:
        raise InvalidRun("pgbench processed no transaction after its warm-up")
    figures = {
        "tps": report["tps"],
        "failed": report["failed"],
        "latency_ms": report["latency_ms"],
        "lag_ms": report["lag_ms"],
        "cpu_ms": 1000 * run["counters"].get("server_cpu_seconds", 0) / transactions,
    }
    if seconds := run.get("window_seconds"):
        # pgbench's own figures include its warm-up, and the time for which it was stopped.
        figures |= {"tps": transactions / seconds, "latency_ms": 1000 * options["clients"] * seconds / transactions}
        figures["noise_pct"] = None if "turns" in run else _noise_pct(counts.get("seconds", [])[1 : int(seconds)])
    if "latencies" in results:
        figures |= {f"latency_p{rank}_ms": value for rank, value in json.loads(results["latencies"]["output"]).items()}
    for number, statement in enumerate(report["statements"], 1):
        figures[f"statement {number} ms: {statement['text']}"] = statement["latency_ms"]

    value = figures.get("tps" if options["metric"] == "tps" else f"{options['metric']}_ms")
    if not value or value < 0:
        raise InvalidRun(f"the run was too short to measure {options['metric']}")
    details = {name: figure for name, figure in figures.items() if figure is not None}
    behind = bool(options["rate"]) and _fell_behind(options["rate"], options["seconds"], report)
    notes = ["the run spans no checkpoint"] if options["server"]["writes"] and not _spans_checkpoint(run) else []
    return Measurement(
        value,
        transactions,
        details=details,
        notes=notes + ["the server did not keep up with the rate"] * behind,
        paced=bool(options["rate"]),
        overloaded=behind and options["metric"].startswith("latency"),
    )


def _noise_pct(counts: list[int]) -> float | None:
    """How much the throughput of whole seconds varies."""
    return 100 * stdev(counts) / mean(counts) if len(counts) > 2 and any(counts) else None


def _spans_checkpoint(run: RawRun) -> bool:
    before, after = (
        re.findall("Latest checkpoint location:.*", run["steps"][name]["output"])
        for name in ("control before", "control after")
    )
    return before != after


def _fell_behind(rate: float, seconds: float, report: output.Report) -> bool:
    expected = rate * seconds
    missing = expected - report["transactions"] - report["failed"]
    # Arrivals are a Poisson process, so a short run may fall some deviations short by chance.
    beyond_chance = missing - 4 * math.sqrt(expected)
    if beyond_chance > CONNECTING_SHARE * expected:
        return True
    # A backlog that grew all through the run makes the average transaction start late by half of what is missing.
    return beyond_chance > 0 and (report["lag_ms"] or 0) / 1000 > missing / rate / 4
