"""Disk space that is set aside, so that a full disk cannot keep a record from being written."""

import os

from . import files

RESERVE_BYTES = 16 << 20


def keep(home: str) -> None:
    with open(os.path.join(home, "reserve"), "wb") as reserve:
        os.posix_fallocate(reserve.fileno(), 0, RESERVE_BYTES)


def release(home: str) -> None:
    files.remove(os.path.join(home, "reserve"))
