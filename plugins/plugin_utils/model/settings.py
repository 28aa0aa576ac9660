"""The user's bench_* variables, validated and with their defaults."""

from __future__ import annotations

from typing import Any

Settings = dict[str, Any]
