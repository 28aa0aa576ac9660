"""pgbench: transactions against a private PostgreSQL instance."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ...model.errors import Refused
from ...model.plan import Workload
from ...model.steps import QUICK_SECONDS, Step, Steps, call
from ...model.tool import Capacity, Resolved
from ...servers.postgresql.config import MB, read_text
from ...servers.postgresql.instance import instance_for, trial_steps
from ...servers.postgresql.planner import DataSet, ServerPlanner, bounded, dump, start_seconds
from . import measurement

UNIT_BYTES = 15 * MB
MOST_SCALE = 1_000_000
MOST_SCRIPTS = 128  # pgbench's own limit
MOST_LOGGED = 1_000_000  # transactions a run, for percentiles; more are sampled
PERCENTILES = [50, 90, 95, 99]
WARMUP_SLICES = 5
STEADY_WITHIN = 0.05
BUILT_IN = {"select-only": ["-S"], "simple-update": ["-N"], "tpcb-like": []}

WRITE_ONLY_RANGES = {
    "aid": (1, "100000 * :scale"),
    "tid": (1, "10 * :scale"),
    "bid": (1, ":scale"),
    "delta": (-5000, 5000),
}
WRITE_ONLY = """\
BEGIN;
UPDATE pgbench_accounts SET abalance = abalance + :delta WHERE aid = :aid;
UPDATE pgbench_tellers SET tbalance = tbalance + :delta WHERE tid = :tid;
UPDATE pgbench_branches SET bbalance = bbalance + :delta WHERE bid = :bid;
INSERT INTO pgbench_history (tid, bid, aid, delta, mtime) VALUES (:tid, :bid, :aid, :delta, now());
COMMIT;
"""


def resolve(options: dict[str, Any], settings: dict[str, Any], capacity: Capacity) -> Resolved:
    scripts = _scripts(options, settings.get("bench_texts") or {})
    mode = None if scripts else options.get("mode") or "select-only"
    clients = bounded(options, "clients", min(2 * capacity.cpus, 64), 1, 10_000)
    seconds = bounded(options, "seconds", 20, 1, 7 * 86_400)
    warmup_seconds = bounded(options, "warmup_seconds", min(seconds, 300), 0, 86_400)
    rate = None if options.get("rate") is None else bounded(options, "rate", None, 0.1, 100_000_000)
    metric = _metric(options.get("metric"), rate)

    planner = ServerPlanner(options, settings, capacity, clients)
    data = dump(options["dump"]) if options.get("dump") else _generated(options.get("scale"), planner)
    writes = not options.get("read_only") if scripts else mode != "select-only"
    server = planner.server(data, writes)
    misfits = planner.misfits()
    if options.get("scale") == "ram" and data["bytes"] <= planner.shared_buffers:
        misfits.append("scale: ram is half of the memory, which shared_buffers would hold whole")
    busy_seconds = warmup_seconds + seconds * (settings.get("bench_runs") or 1)
    return Resolved(
        options={
            "mode": mode,
            "scale": data["scale"],
            "clients": clients,
            "threads": bounded(options, "threads", min(capacity.cpus, clients), 1, clients),
            "seconds": seconds,
            "warmup_seconds": warmup_seconds,
            "protocol": options.get("protocol") or "prepared",
            "reconnect": bool(options.get("reconnect")),
            "statement_latencies": bool(options.get("statement_latencies")),
            "rate": rate,
            "metric": metric,
            "settings": options.get("settings") or {},
            "scripts": scripts,
            "server": server,
        },
        unit={"tps": "tps", "cpu": "cpu_ms"}.get(metric, "ms"),
        higher_is_better=metric == "tps",
        run_seconds=seconds,
        setup_seconds=start_seconds(server) + 0.6 * warmup_seconds,
        disk_bytes=planner.disk_bytes(server, busy_seconds if writes else 0),
        misfits=misfits,
        texts={script["file"]: script["text"] for script in scripts},
    )


def steps(workload: Workload, provisioned: dict[str, Any]) -> Steps:
    options = workload["options"]
    instance = instance_for(provisioned, options["server"])
    texts, transaction = _transaction(options, provisioned["major"])

    def pgbench(name: str, seconds: int, *extra: str) -> Step:
        # 9.5 wants -M before -f.
        argv = ["pgbench", "-n", "-M", options["protocol"], *transaction, "-T", str(seconds), *extra]
        argv += ["-c", str(options["clients"]), "-j", str(options["threads"])]
        argv += ["-C"] if options["reconnect"] else []
        argv += ["-R", str(options["rate"])] if options["rate"] else []
        return instance.program(name, argv, seconds + 120)

    result = trial_steps(provisioned, options["server"], texts)
    result["before"], result["after"] = [], []
    recording = ["-r"] if options["statement_latencies"] else []
    if options["metric"].startswith("latency"):
        share = MOST_LOGGED / (options["rate"] * options["seconds"])
        recording += ["-l", f"--sampling-rate={share:.3g}"] if share < 1 else ["-l"]
        run = provisioned["run"]
        result["before"].append(call("clear latencies", "servers.postgresql.server.forget_latencies", run=run))
        result["after"].append(
            call("latencies", "servers.postgresql.server.latencies", run=run, percentiles=PERCENTILES)
        )
    if options["server"]["writes"]:
        result["before"].append(instance.program("control before", ["pg_controldata"], QUICK_SECONDS))
        result["after"].insert(0, instance.program("control after", ["pg_controldata"], QUICK_SECONDS))
    result["run"] = [pgbench("pgbench", options["seconds"], *recording)]

    if options["warmup_seconds"]:
        seconds = max(options["warmup_seconds"] // WARMUP_SLICES, 1)
        result["warmup"] = {"steps": [pgbench("warm up", seconds)], "most": options["warmup_seconds"] // seconds}
        if not options["rate"]:  # a throttle is always steady, so that warm-up takes its whole time
            result["warmup"].update({"pattern": r"(?m)^tps = ([0-9.]+)", "tolerance": STEADY_WITHIN})
    return result


measure = measurement.measure


def _scripts(options: dict[str, Any], stored: dict[str, str]) -> list[dict[str, Any]]:
    """The user's scripts with their text, so that the plan alone repeats them."""
    scripts = options.get("scripts") or []
    if scripts and options.get("mode"):
        raise Refused("mode: give either a mode or scripts")
    for key in ("dump", "read_only"):
        if options.get(key) and not scripts:
            raise Refused(f"{key}: needs scripts")
    if options.get("dump") and options.get("scale") is not None:
        raise Refused("scale: has no meaning with a dump")
    if len(scripts) > MOST_SCRIPTS:
        raise Refused(f"scripts: pgbench takes at most {MOST_SCRIPTS}")
    loaded = []
    for script in scripts:
        text = stored.get(script["file"]) or read_text(Path(script["file"]), "scripts")
        if not text.strip():
            raise Refused(f"scripts: {script['file']} is empty")
        loaded.append({"file": script["file"], "weight": bounded(script, "weight", 1, 1, 1_000_000), "text": text})
    return loaded


def _metric(metric: str | None, rate: float | None) -> str:
    if rate and metric == "tps":
        raise Refused("metric: with a rate, tps is only the throttle; use cpu or a latency percentile")
    if not rate and metric and metric.startswith("latency"):
        raise Refused(f"metric: {metric} needs a rate, since at full load latency only mirrors tps")
    return metric or ("cpu" if rate else "tps")


def _generated(scale: object, planner: ServerPlanner) -> DataSet:
    memory = planner.capacity.memory_bytes
    named = {"shared_buffers": planner.shared_buffers * 3 // 4, "ram": memory // 2, "disk": memory * 2}
    if scale is None:
        # Fewer branches than clients would measure waiting for row locks.
        units = max(min(max(10, planner.clients), memory // 8 // UNIT_BYTES), 1)
    elif isinstance(scale, str) and scale in named:
        units = max(named[scale] // UNIT_BYTES, 1)
    elif re.fullmatch(r"[1-9][0-9]{0,6}", str(scale)) and int(str(scale)) <= MOST_SCALE:
        units = int(str(scale))
    else:
        raise Refused(f"scale: {scale!r} is not a whole number from 1 to {MOST_SCALE:,}, nor one of {', '.join(named)}")
    return {"name": f"pgbench-{units}", "kind": "pgbench", "scale": units, "file": None, "bytes": units * UNIT_BYTES}


def _transaction(options: dict[str, Any], major: str) -> tuple[dict[str, str], list[str]]:
    """The script files, and the arguments that choose them."""
    if options["mode"] in BUILT_IN:
        return {}, BUILT_IN[options["mode"]]
    texts = {}
    arguments = ["-s", str(options["scale"] or 1)]
    for number, script in enumerate(options["scripts"] or [{"text": _write_only(major), "weight": 1}], 1):
        name = f"script{number}.sql"
        texts[name] = script["text"]
        # 9.5 has no weights, but picks evenly among its files.
        arguments += ["-f", name] * script["weight"] if major == "9.5" else ["-f", f"{name}@{script['weight']}"]
    return texts, arguments


def _write_only(major: str) -> str:
    draw = "\\set most {2}\n\\setrandom {0} {1} :most\n" if major == "9.5" else "\\set {0} random({1}, {2})\n"
    return "".join(draw.format(name, *limits) for name, limits in WRITE_ONLY_RANGES.items()) + WRITE_ONLY
