"""Calls the agent on the host, through connections that drop, hang and come back."""

from __future__ import annotations

import json
import shlex
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils import agent
from ..module_utils.commands import HostError

# Without these, ssh waits for hours on a host that has lost its power.
KEEPALIVE = "-o ServerAliveInterval=5 -o ServerAliveCountMax=6"
PATIENCE_SECONDS = 120
T = TypeVar("T")


class Unreachable(HostError):
    pass


class Remote:
    def __init__(self, action: Any, host: dict[str, Any], owner: dict[str, Any] | None) -> None:
        self.host = host
        self.owner = owner
        self._action = action
        self._connection = action._connection
        if self._connection.transport.endswith("ssh") and self._connection.has_option("ssh_extra_args"):
            given = self._connection.get_option("ssh_extra_args") or ""
            self._connection.set_option("ssh_extra_args", f"{given} {KEEPALIVE}")

    def shell(self, argv: list[str], stdin: str | None = None, timeout: float = 60) -> dict[str, Any]:
        """One attempt at a command; its rc, stdout and stderr."""
        try:
            with _bounded(timeout):
                result = self._action._low_level_execute_command(shlex.join(argv), in_data=stdin and stdin.encode())
        except (AnsibleError, TimeoutError) as error:
            self.reconnect()
            raise Unreachable(f"the host does not answer: {error}") from error
        return dict(result)

    def call(self, name: str, args: dict[str, Any], timeout: float = 3600, patience: float = PATIENCE_SECONDS) -> Any:
        """Call a function of module_utils, again if the connection fails. Every such function can bear that."""
        request = json.dumps({"call": name, "args": args, "home": self.host["home"], "owner": self.owner})
        command = agent.command(self.host["python"], self.host["agent"], "agent")

        def attempt() -> Any:
            result = self.shell(command, request, timeout)
            _, answered, answer = result["stdout"].rpartition(agent.ANSWER)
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
            except Unreachable:
                now = time.monotonic()
                # An attempt that lasted did reach the host, so this is a new outage.
                if give_up is None or now - started > PATIENCE_SECONDS:
                    give_up = now + patience
                if now >= give_up:
                    raise
                time.sleep(0.5)

    def reconnect(self) -> None:
        """Drop the shared connection. The next one is ours, and so has the keepalive."""
        if self._connection.transport != "local":
            with suppress(AnsibleConnectionFailure):
                self._connection.reset()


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
