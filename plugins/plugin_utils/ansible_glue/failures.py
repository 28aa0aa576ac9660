"""A failed task's result as text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def failure_text(result: Mapping[str, Any]) -> str:
    items = [
        failure_text(item) for item in result.get("results", []) if isinstance(item, Mapping) and item.get("failed")
    ]
    parts: list[Any] = items or [result.get(key) for key in ("msg", "reason", "stderr", "module_stderr")]
    return "\n".join(str(part).strip() for part in parts if part) or "a task failed without a message"
