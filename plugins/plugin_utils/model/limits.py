"""Numbers that a user gives, held to their range."""

from __future__ import annotations

from typing import Any

from .errors import Refused


def bounded(options: dict[str, Any], key: str, default: Any, least: float, most: float) -> Any:
    value = default if options.get(key) is None else options[key]
    if not least <= value <= most:
        raise Refused(f"{key}: must be from {least:,} to {most:,}, not {value}")
    return value
