"""Collects the secrets that the plan leaves out."""

from __future__ import annotations

from collections.abc import Iterable

from ..model.secrets import Secrets, hidden_settings
from ..model.settings import Given
from ..servers.registry import load_server
from . import settings


def secrets_of(given: Given, servers: Iterable[str]) -> Secrets:
    """Those of the user's variables, as they were given, and of the files that they name."""
    found: Secrets = {}
    # A stored plan has none, and the user's own variables may have them all.
    hidden_settings(given, found)
    given = settings.with_stored_plan(given)
    hidden_settings(given, found)
    for name in servers:
        found |= load_server(name).secrets(given)
    return found
