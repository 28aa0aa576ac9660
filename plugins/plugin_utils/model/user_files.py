"""Small texts that the user names by a path on the controller."""

from __future__ import annotations

from pathlib import Path

from .errors import Refused

MOST_TEXT_BYTES = 1 << 20


def read_text(path: Path, variable: str) -> str:
    """A user's small file on the controller."""
    try:
        if path.stat().st_size > MOST_TEXT_BYTES:
            raise Refused(f"{variable}: {path} is over the limit of 1 MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Refused(f"{variable}: cannot read {path.absolute()} on the controller: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Refused(f"{variable}: {path} is not UTF-8 text") from error
