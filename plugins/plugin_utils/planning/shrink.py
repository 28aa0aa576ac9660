"""Scales a study down. The values of a list stay distinct, since they name the workloads that it expands into."""

from __future__ import annotations

from typing import Any

from ansible.module_utils.common.text.formatters import human_to_bytes

MB = 2**20
# The least that still runs.
LEAST_COUNTS = {"scale": 1, "seconds": 2, "clients": 2, "threads": 1, "requests": 256}
LEAST_SETTINGS_MB = {"shared_buffers": 16, "work_mem": 4, "min_wal_size": 80, "max_wal_size": 160}
LEAST_MEMORY_MB = 768
TPCH_STEPS = 100  # in a unit of scale; below one step the generated keys repeat


def shrink(study: dict[str, Any], size: float) -> dict[str, Any]:
    small = {**study, "bench_workloads": [_workload(workload, size) for workload in study["bench_workloads"]]}
    if "bench_runs" in study:
        small["bench_runs"] = max(1, round(study["bench_runs"] * size))
    if "bench_cmdline" in study:
        small["bench_cmdline"] = [_parameter(parameter, size) for parameter in study["bench_cmdline"]]
    return small


def _workload(workload: dict[str, Any], size: float) -> dict[str, Any]:
    small = dict(workload)
    for key in LEAST_COUNTS.keys() & workload.keys():
        small[key] = _like(workload[key], _scaled(_listed(workload[key]), size, LEAST_COUNTS[key]))
    if workload["tool"] == "tpch":
        steps = _scaled([scale * TPCH_STEPS for scale in workload["scale"]], size, 1)
        small["scale"] = [step / TPCH_STEPS for step in steps]
    if "settings" in workload:
        small["settings"] = {name: _setting(name, value, size) for name, value in workload["settings"].items()}
    return small


def _setting(name: str, value: Any, size: float) -> Any:
    if name not in LEAST_SETTINGS_MB:
        return value
    amounts = _scaled([human_to_bytes(amount) / MB for amount in _listed(value)], size, LEAST_SETTINGS_MB[name])
    return _like(value, [f"{amount}MB" for amount in amounts])


def _parameter(parameter: str, size: float) -> str:
    name, __, amount = parameter.partition("=")
    if name != "mem":
        return parameter
    return f"mem={max(LEAST_MEMORY_MB, round(human_to_bytes(amount) / MB * size))}M"


def _scaled(ascending: list[float], size: float, least: int) -> list[int]:
    scaled: list[int] = []
    for value in ascending:
        scaled.append(max(round(value * size), scaled[-1] + 1 if scaled else least))
    return scaled


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _like(original: Any, values: list[Any]) -> Any:
    return values if isinstance(original, list) else values[0]
