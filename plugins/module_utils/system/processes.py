"""What /proc/PID/stat says of a process."""

import os
from typing import NamedTuple, Optional, Union

from . import files

TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class Process(NamedTuple):
    ended: bool  # and not yet reaped
    parent: int
    own_seconds: float  # of CPU time
    reaped_seconds: float  # the CPU time of the children that it has waited for
    started: str  # with the id, this names one process within a boot


def find(pid: Union[int, str, None]) -> Optional[Process]:
    # The command's name comes before these fields, and may hold anything.
    fields = files.read_value(f"/proc/{pid}/stat").rpartition(")")[2].split() if pid else []
    if not fields:
        return None
    own, reaped = (sum(map(int, ticks)) / TICKS_PER_SECOND for ticks in (fields[11:13], fields[13:15]))
    return Process(fields[0] == "Z", int(fields[1]), own, reaped, fields[19])


def living(pid: Union[int, str]) -> Optional[Process]:
    process = find(pid)
    return None if not process or process.ended else process
