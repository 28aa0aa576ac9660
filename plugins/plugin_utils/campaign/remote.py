"""Calls the agent on the host, through connections that drop, hang and come back."""

from __future__ import annotations

import json
import re
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ...module_utils.agent import calls
from ...module_utils.boot.deadline import REBOOT
from ...module_utils.system import launch
from ...module_utils.system.commands import HostError

# Without these, ssh waits for hours on a host that has lost its power.
KEEPALIVE = "-o ServerAliveInterval=5 -o ServerAliveCountMax=6"
PATIENCE_SECONDS = 120
# The arguments of an action that waits for a host to come back.
LIMITS = {
    "reboot_timeout": {"type": "int", "required": True},
    "grace_seconds": {"type": "int", "required": True},
    "power_cycle_command": {"type": "str", "no_log": True},
}
T = TypeVar("T")


class Unreachable(HostError):
    pass


class Silent(Unreachable):
    """A command outlasted its timeout."""


class Remote:
    def __init__(self, action: Any, host: dict[str, Any], owner: dict[str, Any] | None) -> None:
        self.host = host
        self.owner = owner
        self._action = action
        self._connection = action._connection
        self._attempts = self._connect_timeout = 0
        if self._connection.transport == "ssh":
            self._connect_timeout = self._connection.get_option("timeout")
            given = self._connection.get_option("ssh_extra_args") or ""
            self._connection.set_option("ssh_extra_args", f"{given} {KEEPALIVE}")

    def shell(
        self, argv: list[str], stdin: str | None = None, timeout: float = 60, quick: bool = False
    ) -> dict[str, Any]:
        """One attempt at a command; its rc, stdout and stderr."""
        if self._connect_timeout:
            # A connection tried while the host is down backs off for longer than a fast host takes to boot. Every
            # fifth one gets the user's full timeout, for the sake of slow links.
            self._attempts += 1
            short = quick and self._attempts % 5
            self._connection.set_option("timeout", min(2, self._connect_timeout) if short else self._connect_timeout)
        started = time.monotonic()
        try:
            with _bounded(timeout):
                result = self._action._low_level_execute_command(shlex.join(argv), in_data=stdin and stdin.encode())
        except AnsibleError as error:
            self.reconnect()
            kind = Silent if time.monotonic() - started >= timeout else Unreachable
            raise kind(f"the host does not answer: {error}") from error
        return dict(result)

    def call(self, name: str, args: dict[str, Any], timeout: float = 3600, patience: float = PATIENCE_SECONDS) -> Any:
        """Call a function of module_utils, again if the connection fails. Every such function can bear that."""
        request = json.dumps({"call": name, "args": args, "home": self.host["home"], "owner": self.owner})
        command = launch.command(self.host["python"], self.host["agent"], "agent.calls")

        def attempt() -> Any:
            result = self.shell(command, request, timeout)
            __, answered, answer = result["stdout"].rpartition(calls.ANSWER)
            if not answered:
                crashed = "Traceback" in result["stderr"]
                raise (HostError if crashed else Unreachable)(f"{name} gave no answer: {result['stderr'].strip()}")
            return json.loads(answer)

        reply = self.patiently(attempt, patience)
        if "error" in reply:
            raise HostError(reply["error"])
        return reply["value"]

    def patiently(self, attempt: Callable[[], T], patience: float) -> T:
        """Repeat an attempt until the host has been out of reach for that many seconds."""
        give_up = None
        while True:
            started = time.monotonic()
            try:
                return attempt()
            except Unreachable as error:
                now = time.monotonic()
                # An attempt that lasted did reach the host, so this is a new outage.
                if give_up is None or (now - started > PATIENCE_SECONDS and not isinstance(error, Silent)):
                    give_up = now + patience
                if now >= give_up:
                    raise
                time.sleep(0.5)

    def recovering(self, attempt: Callable[[], T], limits: dict[str, Any]) -> T:
        """Wait out a variant that never answers: its boot, its deadline, the default boot, and then a power cycle."""
        try:
            return self.patiently(attempt, 2 * limits["reboot_timeout"] + limits["grace_seconds"])
        except Unreachable:
            if not limits["power_cycle_command"]:
                raise
        _power_cycle(limits["power_cycle_command"], limits["reboot_timeout"])
        return self.patiently(attempt, limits["reboot_timeout"])

    def reboot(self, boot_id: str, limits: dict[str, Any]) -> dict[str, str]:
        """Leave the boot with this id, and wait for another; its id and command line."""
        asked = False

        def attempt() -> dict[str, str]:
            nonlocal asked
            lines = self.shell(["cat", "/proc/sys/kernel/random/boot_id", "/proc/cmdline"], quick=asked)["stdout"]
            found = re.search(r"^([0-9a-f-]{36})\s+(.*)", lines, re.MULTILINE)
            if found and found[1] != boot_id:
                return {"boot_id": found[1], "cmdline": found[2].strip()}
            if found and not asked:
                answer = self.shell(REBOOT)
                if answer["rc"] and "Failed to" in answer["stderr"]:
                    raise HostError(f"the host refuses to reboot: {answer['stderr'].strip()}")
                asked = True
            self.reconnect()
            raise Unreachable("the host has not left its last boot")

        return self.recovering(attempt, limits)

    def reconnect(self) -> None:
        """Drop the shared connection. The next one is ours, and so has the keepalive."""
        if self._connection.transport != "local":
            with suppress(AnsibleConnectionFailure):
                self._connection.reset()


def _power_cycle(command: str, timeout: float) -> None:
    # It may hold a password: on stdin it stays out of the process list, and its output stays out of the logs.
    try:
        quiet = subprocess.DEVNULL
        subprocess.run(["sh"], input=command.encode(), stdout=quiet, stderr=quiet, timeout=timeout, check=True)
    except subprocess.SubprocessError as error:
        raise Unreachable(f"the host does not answer, and bench_power_cycle_command failed: {error}") from error


@contextmanager
def _bounded(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise AnsibleConnectionFailure(f"nothing for {seconds:.0f} s")

    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
