"""Failures whose message is for the user."""

from __future__ import annotations


class Refused(Exception):
    """Bad input. Each problem names its variable or file, and the cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = list(problems)


class InvalidRun(Exception):
    """A tool's output that must not become a number."""
