"""Runs a program under a keeper: a parent that adopts whatever the program leaves behind, and otherwise sleeps.

Everything that the program starts is therefore a descendant of one known process, however it detaches itself.
"""

import contextlib
import ctypes
import json
import os
import select
import signal
import subprocess
from typing import IO, Any, Callable, Dict, List, NamedTuple

from . import processes, state
from .commands import HostError

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


class Program(NamedTuple):
    argv: List[str]
    cwd: str
    env: Dict[str, str]
    enter: Callable[[], None]  # called in the child, before it runs argv


class Keeper:
    """A server's keeper outlives us, and lasts as long as any of its processes. A client's ends with its program."""

    def __init__(self, program: Program, output: IO[bytes], is_server: bool) -> None:
        reader, writer = os.pipe()
        prctl = ctypes.CDLL(None).prctl
        self.pid = os.fork()
        if not self.pid:
            try:
                _keep(program, output.fileno(), writer, is_server, prctl)
            finally:
                os._exit(0)
        os.close(writer)
        self.identity = processes.identify([self.pid])
        self.cpu_seconds = 0.0
        self._reaped = False
        self._reports = os.fdopen(reader)
        started = self._report()
        if "pid" not in started:
            self.end()
            raise HostError(f"cannot run {program.argv[0]}: {started.get('error', 'it was killed')}")
        self.program_pid: int = started["pid"]
        self.program_state: Dict[str, str] = started["state"]

    def wait(self) -> int:
        """Sleep until no process is left. Returns the program's exit code, which is negative for a signal."""
        usage = os.wait4(self.pid, 0)[2]
        self._reaped = True
        self.cpu_seconds = usage.ru_utime + usage.ru_stime
        with self._reports:
            return int(self._report().get("exit_code", -signal.SIGKILL))

    def ends_within(self, seconds: float) -> bool:
        return bool(select.select([self._reports], [], [], max(seconds, 0))[0])

    def end(self) -> None:
        if not self._reaped:
            processes.send([self.pid], signal.SIGTERM)
            self.wait()

    def let_go(self) -> None:
        self._reports.close()

    def _report(self) -> Dict[str, Any]:
        return dict(json.loads(self._reports.readline() or "{}"))


def _keep(program: Program, output: int, reports: int, is_server: bool, prctl: Any) -> None:
    def report(**news: object) -> None:
        with contextlib.suppress(BrokenPipeError):
            os.write(reports, json.dumps(news).encode() + b"\n")

    os.setsid()
    os.chdir("/")
    _close_all_but(output, reports)
    prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    # When the host shuts down, a server gets its own signal, and must be left to finish.
    signal.signal(signal.SIGTERM, lambda *_: None if is_server else _kill_descendants())
    if not is_server:
        prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
    try:
        child = subprocess.Popen(
            program.argv, stdout=output, stderr=output, cwd=program.cwd, env=program.env,
            start_new_session=True, preexec_fn=program.enter,
        )  # fmt: skip
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        report(error=getattr(error, "strerror", None) or str(error))
        return
    report(pid=child.pid, state=state.process_state(child.pid))

    pid = status = 0
    while pid != child.pid:
        pid, status = os.wait()
    code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
    report(exit_code=code)
    # A server that exits with 0 may have detached itself, and one that was told to stop may still be stopping.
    may_go_on = is_server and code in (0, -signal.SIGTERM, -signal.SIGINT)
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, 0 if may_go_on else os.WNOHANG)[0]:
                _kill_descendants()
                os.wait()


def _close_all_but(*kept: int) -> None:
    """A lock or a connection of our parent must not stay open for as long as a server runs."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nothing, descriptor)
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor > 2 and descriptor not in kept:
            with contextlib.suppress(OSError):
                os.close(descriptor)


def _kill_descendants() -> None:
    processes.send(processes.family(processes.identify([os.getpid()]))[1:], signal.SIGKILL)
