"""Executes steps. While one runs, this process sleeps in wait4 and starts nothing."""

import contextlib
import os
import pwd
import re
import signal
import subprocess
import tempfile
import time
from typing import Any, Dict, List, Optional

from ..boot import deadline
from ..system import counters, files, state
from ..system.commands import PATH, HostError, become
from . import calls

MOST_OUTPUT_BYTES = 1 << 20

Step = Dict[str, Any]
Result = Dict[str, Any]


class StepFailed(Exception):
    pass


class _TimedOut(Exception):
    pass


def _time_out(*_: object) -> None:
    raise _TimedOut


class Executor:
    def __init__(self, home: str, process: Dict[str, bool], cpus: Dict[str, List[int]]) -> None:
        self.home = home
        self.process = process
        self.cpus = cpus
        self._client_states: List[Dict[str, str]] = []
        self._client_seconds = 0.0
        signal.signal(signal.SIGALRM, _time_out)

    def workload(self, steps: Dict[str, Any], runs: int) -> Dict[str, Any]:
        record: Dict[str, Any] = {"setup": [], "warmup": [], "runs": [], "teardown": [], "error": None}
        try:
            self.steps(steps.get("setup", []), record["setup"])
            self._warm_up(steps.get("warmup"), record)
            for __ in range(runs):
                record["runs"].append(self._run(steps))
        except StepFailed as failure:
            record["error"] = str(failure)
        finally:
            record["teardown"] = self.tear_down(steps.get("teardown", []))
        return record

    def steps(self, steps: List[Step], results: List[Result]) -> None:
        for step in steps:
            result = self._step(step)
            results.append(result)
            if result["exit_code"] and not step.get("may_fail"):
                how = f"timed out after {step['timeout']} s" if result["timed_out"] else f"exit {result['exit_code']}"
                program = os.path.basename(step["argv"][0]) if "argv" in step else step["call"]
                how = how if program == step["name"] else f"{program}, {how}"
                raise StepFailed(f"{step['name']} ({how}): {result['output'].strip()[-1500:]}")

    def tear_down(self, steps: List[Step]) -> List[Result]:
        return [self._step(step) for step in steps]

    def _warm_up(self, warmup: Optional[Dict[str, Any]], record: Dict[str, Any]) -> None:
        if not warmup:
            return
        last = None
        for __ in range(warmup.get("most", 1)):
            self.steps(warmup["steps"], record["warmup"])
            found = re.search(warmup["pattern"], record["warmup"][-1]["output"]) if "pattern" in warmup else None
            value = float(found.group(found.lastindex or 0)) if found else None
            if last and value:
                record["steady"] = abs(value / last - 1) <= warmup["tolerance"]
                if record["steady"]:
                    return
            last = value

    def _run(self, steps: Dict[str, Any]) -> Dict[str, Any]:
        results: List[Result] = []
        run: Dict[str, Any] = {"error": None, "counters": {}, "processes": {}}
        try:
            self.steps(steps.get("before", []), results)
            pid = files.read_value(steps.get("pid_file", "")).partition("\n")[0]
            server = int(pid) if pid.isdigit() else None
            run["processes"]["server"] = [state.process_state(server)] if server else []
            run["processes"]["client"] = self._client_states = []
            self._client_seconds = 0.0
            before = counters.snapshot(server)
            self.steps(steps["run"], results)
            run["counters"] = dict(counters.since(before, server), client_cpu_seconds=self._client_seconds)
            self._client_states = []
            self.steps(steps.get("after", []), results)
        except StepFailed as failure:
            self._client_states = []
            run["error"] = str(failure)
        return dict(run, steps={result["name"]: result for result in results})

    def _step(self, step: Step) -> Result:
        deadline.move(self.home, step["timeout"])
        result = {"name": step["name"], "output": "", "exit_code": 0, "timed_out": False}
        started = time.monotonic()
        signal.setitimer(signal.ITIMER_REAL, step["timeout"])
        try:
            if "call" in step:
                result["output"] = calls.call(step["call"], step.get("args", {}), self.home) or ""
            else:
                self._spawn(step, result)
        except _TimedOut:
            result.update(exit_code=-signal.SIGKILL, timed_out=True)
        except (HostError, OSError, subprocess.SubprocessError) as error:
            result.update(exit_code=127, output=str(error))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        return dict(result, seconds=time.monotonic() - started)

    def _spawn(self, step: Step, result: Result) -> None:
        user = pwd.getpwnam(step["user"]) if step.get("user") and os.geteuid() == 0 else None
        environment = {"PATH": PATH, "LC_ALL": "C", "HOME": user.pw_dir if user else os.path.expanduser("~")}
        environment.update(step.get("env", {}))
        environment.update({name: files.read_value(path) for name, path in step.get("env_files", {}).items()})
        # In memory, so that a full disk cannot hide its own error message. A pipe would wake us during the run.
        with tempfile.TemporaryFile(dir="/dev/shm") as output:
            child = subprocess.Popen(
                step["argv"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=step.get("cwd", "/"),
                env=environment,
                start_new_session=True,
                preexec_fn=lambda: self._enter(user, step.get("side", "")),
            )
            if step.get("background"):
                return
            try:
                self._wait(child)
                result["exit_code"] = child.returncode
            finally:
                if child.returncode is None:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(child.pid, signal.SIGKILL)
                    child.wait()
                output.seek(max(0, output.seek(0, os.SEEK_END) - MOST_OUTPUT_BYTES))
                result["output"] = output.read().decode(errors="replace")

    def _wait(self, child: "subprocess.Popen[bytes]") -> None:
        seen = state.process_state(child.pid)
        if seen not in self._client_states:
            self._client_states.append(seen)
        __, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        self._client_seconds += usage.ru_utime + usage.ru_stime

    def _enter(self, user: Optional[pwd.struct_passwd], side: str) -> None:
        state.mitigate(self.process)
        if self.cpus.get(side):
            os.sched_setaffinity(0, self.cpus[side])
        if user:
            become(user)
