"""Reads what pgbench 9.4 to 18 prints, with stdout and stderr together."""

from __future__ import annotations

import re
from typing import TypedDict

from ...model.errors import InvalidRun

MOST_FAILED_PCT = 1.0
# No single connection takes this long, and no run worth judging spends this share of its time on first connections.
SLOWEST_CONNECTION_SECONDS = 5.0
LARGEST_CONNECTING_SHARE = 0.5

UNIT = "tps"
SIGNATURE = re.compile(
    r"^\s*(?:pgbench[: ]|transaction type:|number of clients:|starting vacuum|client \d+ aborted)", re.MULTILINE
)

NUMBER = r"(\d{1,18}(?:\.\d{1,18})?)"
ABORT = re.compile(r"\bclient \d+ (?:script \d+ )?aborted|Run was aborted", re.IGNORECASE)
ERROR = re.compile(r"\b(?:error|fatal):", re.IGNORECASE)
TPS = re.compile(rf"^tps = {NUMBER} \((including|excluding|without) ", re.MULTILINE)
STATEMENT = re.compile(rf"{NUMBER}(?:\s+\d+){{0,2}}\s+(\S.*)")
RUN_START = re.compile(r"pgbench \(\d|starting vacuum|progress: |transaction type:|scaling factor:")


class Statement(TypedDict):
    text: str
    latency_ms: float


class Report(TypedDict):
    tps: float
    transactions: int
    failed: int
    scale: int | None
    clients: int | None
    threads: int | None
    seconds: int | None
    transaction_type: str | None
    protocol: str | None
    reconnect: bool
    rate_limited: bool
    latency_ms: float | None
    latency_stddev_ms: float | None
    lag_ms: float | None
    statements: list[Statement]


def parse(text: str, reconnect: bool | None = None) -> Report:
    """One run's figures. Before 14 the text does not say whether -C was given: without `reconnect` it is inferred."""
    lines = [line.strip() for line in text.splitlines()]
    text = "\n".join(lines)
    if len(re.findall(r"^number of clients:", text, re.MULTILINE)) > 1:
        raise InvalidRun("the text holds several pgbench runs")
    if aborted := next(filter(ABORT.search, lines), None):
        raise InvalidRun(f"a pgbench client aborted: {aborted}")
    transactions = _count(text, "number of transactions actually processed")
    if transactions is None:
        raise InvalidRun("pgbench printed no summary: " + next(filter(ERROR.search, lines), "it names no error"))
    failed = _count(text, "number of failed transactions") or 0
    _check_counts(text, transactions, failed)

    rates = {kind: float(value) for value, kind in TPS.findall(text)}
    if not all(rates.values()) or not ("without" in rates or "including" in rates):
        raise InvalidRun("pgbench printed no tps")
    if "including reconnection times" in text or "without" in rates:
        reconnect = "without" not in rates
    elif "excluding" not in rates:
        raise InvalidRun("pgbench's summary is cut short")
    elif reconnect is None:
        reconnect = _spent_reconnecting(text, transactions, rates["including"], rates["excluding"])

    lag = _number(text, "rate limit schedule lag: avg")
    return {
        "tps": rates["including"] if reconnect else rates.get("without") or rates["excluding"],
        "transactions": transactions,
        "failed": failed,
        "scale": _count(text, "scaling factor"),
        "clients": _count(text, "number of clients"),
        "threads": _count(text, "number of threads"),
        "seconds": _count(text, "duration"),
        "transaction_type": _field(text, "transaction type: (.+)"),
        "protocol": _field(text, r"query mode: (\w+)"),
        "reconnect": reconnect,
        "rate_limited": lag is not None,
        # Up to 9.5, a run of a fixed count prints 0.000 here.
        "latency_ms": _number(text, "latency average(?::| =)") or None,
        "latency_stddev_ms": _number(text, "latency stddev(?::| =)"),
        "lag_ms": lag,
        "statements": _statements(lines),
    }


def logged_run(text: str) -> tuple[float, dict[str, object]]:
    """For imports: one run's value, and the conditions that must be alike within a workload."""
    report = parse(text)
    if report["rate_limited"]:
        raise InvalidRun("pgbench ran with a rate limit, so its tps is only the throttle")
    conditions = ("scale", "clients", "transaction_type", "protocol", "reconnect")
    return report["tps"], {name: value for name, value in report.items() if name in conditions}


def split_runs(text: str) -> list[str]:
    """Cut a log to which several runs were appended. Every line stays, with the run that printed it."""
    runs: list[list[str]] = [[]]
    summarised = False
    for line in text.splitlines(keepends=True):
        bare = line.strip()
        # A client's abort comes before its run's summary; "Run was aborted" may follow it.
        client_aborted = ABORT.search(bare) and "Run was aborted" not in bare
        if summarised and (RUN_START.match(bare) or client_aborted):
            runs.append([])
            summarised = False
        runs[-1].append(line)
        summarised = summarised or bare.startswith("number of clients:")
    return ["".join(run) for run in runs]


def _check_counts(text: str, transactions: int, failed: int) -> None:
    if not transactions:
        raise InvalidRun("pgbench processed no transaction")
    failed_pct = 100 * failed / (transactions + failed)
    if failed_pct > MOST_FAILED_PCT:
        raise InvalidRun(f"{failed_pct:.1f}% of pgbench's transactions failed, over the limit of {MOST_FAILED_PCT:g}%")
    asked = _field(text, r"number of transactions actually processed: \d+/(\d{1,18})")
    skipped = _count(text, "number of transactions skipped") or 0
    if asked and transactions + failed + skipped < int(asked):
        raise InvalidRun(f"pgbench processed only {transactions} of {asked} transactions")


def _spent_reconnecting(text: str, transactions: int, including: float, excluding: float) -> bool:
    """Whether the gap between the two old figures is too wide for one connection a client."""
    clients = _count(text, "number of clients") or 1
    threads = _count(text, "number of threads") or 1
    seconds = transactions / including
    connecting_per_client = seconds - transactions / excluding
    share = connecting_per_client * clients / threads / seconds
    return transactions > clients and (
        share > LARGEST_CONNECTING_SHARE or connecting_per_client > SLOWEST_CONNECTION_SECONDS
    )


def _statements(lines: list[str]) -> list[Statement]:
    statements: list[Statement] = []
    listing = False
    for line in lines:
        listing = listing or "statement latencies in milliseconds" in line
        if listing and (found := STATEMENT.fullmatch(line)):
            statements.append({"text": found[2], "latency_ms": float(found[1])})
    return statements


def _field(text: str, pattern: str) -> str | None:
    found = re.search(f"^{pattern}", text, re.MULTILINE)
    return found[1] if found else None


def _number(text: str, label: str) -> float | None:
    found = _field(text, f"{label} {NUMBER}")
    return float(found) if found else None


def _count(text: str, label: str) -> int | None:
    found = _field(text, rf"{label}: (\d{{1,18}})")
    return int(found) if found else None
