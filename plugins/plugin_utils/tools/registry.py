"""Finds a tool by where its package lies."""

from __future__ import annotations

from importlib import import_module
from typing import Any, cast

from ..model.tool import Tool


def load_tool(name: str) -> Tool[Any]:
    return cast(Tool[Any], import_module(f"{__package__}.{name}.tool").TOOL)
