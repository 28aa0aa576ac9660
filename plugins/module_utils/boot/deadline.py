"""Reboots a host that was abandoned in a variant.

A service that only variants start sleeps on a pipe. Each line written there moves the deadline to that many seconds
plus the grace from now, so the service never wakes during a run.
"""

import contextlib
import os
import select
import sys
import time
from typing import List

from ..system import files
from ..system.commands import HostError, run
from ..system.places import DEDICATED_HOME

UNIT = "perflab-deadline.service"
UNIT_FILE = "/etc/systemd/system/" + UNIT
PIPE = "/run/perflab-deadline"
CLEAN_SHUTDOWN_SECONDS = 900
# Without these, systemd may restart through kexec or only restart user space, and skip the bootloader.
REBOOT = ["env", "SYSTEMCTL_SKIP_AUTO_KEXEC=1", "SYSTEMCTL_SKIP_AUTO_SOFT_REBOOT=1", "systemctl", "reboot"]

UNIT_TEXT = """[Unit]
Description=Return to the default boot if the perflab.mitigations campaign is abandoned
DefaultDependencies=no
IgnoreOnIsolate=yes
RequiresMountsFor={home}
FailureAction=reboot-force

[Service]
ExecStart={command} {grace}
OOMScoreAdjust=-1000
"""


def install(command: List[str], grace_seconds: int) -> None:
    """The unit is never enabled: a variant's command line asks for it."""
    words = " ".join(f'"{word}"' if " " in word else word for word in command)
    text = UNIT_TEXT.format(home=DEDICATED_HOME, command=words, grace=grace_seconds)
    if os.path.lexists(UNIT_FILE) and not _is_installed():
        raise HostError(f"{UNIT_FILE} is not ours, and is in the way of the deadline that ends an abandoned variant")
    if files.read(UNIT_FILE) != text:
        files.write(UNIT_FILE, text)


def arm(home: str) -> None:
    """Start the service unless the boot did, and make sure that it listens."""
    if move(home, 0):
        return
    run(["systemctl", "daemon-reload"])
    run(["systemctl", "start", UNIT])
    for __ in range(300):
        if move(home, 0):
            return
        time.sleep(0.1)
    raise HostError(f"{UNIT} did not start, so nothing would end this variant if it were abandoned")


def move(home: str, seconds: float) -> bool:
    """False when no deadline is armed."""
    return _tell(home, str(seconds))


def remove(home: str) -> None:
    _tell(home, "stop")
    if home == DEDICATED_HOME and _is_installed():
        files.remove(UNIT_FILE)


def _is_installed() -> bool:
    return "perflab.mitigations" in files.read_value(UNIT_FILE)


def _tell(home: str, line: str) -> bool:
    if home != DEDICATED_HOME:
        return False
    try:
        pipe = os.open(PIPE, os.O_WRONLY | os.O_NONBLOCK)
    except OSError:
        return False
    os.write(pipe, line.encode() + b"\n")
    os.close(pipe)
    return True


def expires(path: str, grace: float) -> bool:
    """Sleep until the deadline passes (True) or is called off (False)."""
    files.remove(path)
    os.mkfifo(path, 0o600)
    pipe = os.open(path, os.O_RDWR)  # also as a writer, so that it never reads an end of file
    seconds = 0.0
    while select.select([pipe], [], [], seconds + grace)[0]:
        latest = os.read(pipe, 65536).split()[-1]
        if latest == b"stop":
            os.close(pipe)
            return False
        seconds = float(latest)
    return True


def main() -> None:
    if expires(PIPE, float(sys.argv[2])):
        with contextlib.suppress(HostError):
            run(REBOOT, timeout=60)
            time.sleep(CLEAN_SHUTDOWN_SECONDS)
        raise SystemExit("no clean reboot: leaving it to the unit's FailureAction")
