"""The user's regular expression that finds a run's value in the output of any benchmark."""

from __future__ import annotations

import math
import re

from .errors import InvalidRun, Refused

LONGEST_PATTERN = 1000
# No commas: "1,234" may be a thousand or about one.
NUMBER = re.compile(r"\+?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def check(pattern: str, variable: str) -> None:
    if len(pattern) > LONGEST_PATTERN:
        raise Refused(f"{variable}: the pattern is longer than {LONGEST_PATTERN:,} characters")
    try:
        groups = re.compile(pattern, re.MULTILINE).groups
    except (re.error, OverflowError, RecursionError) as error:
        raise Refused(f"{variable}: '{pattern}' is not a regular expression: {error}") from error
    if groups != 1:
        raise Refused(
            f"{variable}: '{pattern}' has {groups} groups. It needs exactly one, around the number, as in "
            "'events per second: +([0-9.]+)'. Write any other group as (?:...)."
        )


def plain(text: str) -> str:
    """Without what a terminal, a web page or a padded export adds unseen."""
    return COLOUR.sub("", text).replace("\0", "").replace("\u00a0", " ")


def last_value(pattern: str, text: str) -> float:
    """The number in the last match, since tools print their progress before their result."""
    # Progress is often redrawn with carriage returns, at which ^ and $ would not match.
    lines = plain(text).splitlines()
    matches = re.findall(pattern, "\n".join(lines), re.MULTILINE)
    if not matches:
        last = next((line.strip() for line in reversed(lines) if line.strip()), None)
        ending = f"Its last line is: {last[:200]}" if last else "It is empty."
        raise InvalidRun(f"the output has no match for '{pattern}'. {ending}")
    found = matches[-1].strip()
    if not (NUMBER.fullmatch(found) and 0 < float(found) < math.inf):
        raise InvalidRun(f"the pattern found {found[:40]!r}, which is not a plain positive number such as 1234.5")
    return float(found)
