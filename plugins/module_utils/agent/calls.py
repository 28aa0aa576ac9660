"""Calls one function of this package: a JSON request on stdin, a JSON answer on stdout.

The runner role installs the package on the host once. A call then costs one interpreter start, where a module is
shipped, unpacked and compiled every time.
"""

import json
import os
import sys
from importlib import import_module
from typing import Any, Dict

from ..boot import deadline
from ..system.commands import HostError, explain
from . import lease

ANSWER = "perflab-answer:"


def call(name: str, args: Dict[str, Any], home: str) -> Any:
    module, __, attribute = name.rpartition(".")
    function = getattr(import_module(".." + module, __package__), attribute)
    if "home" in function.__code__.co_varnames[: function.__code__.co_argcount]:
        args = dict(args, home=home)
    return function(**args)


def main() -> None:
    os.umask(0o022)
    os.chdir("/")
    request = json.loads(sys.stdin.read())
    try:
        if request["owner"]:
            lease.renew(request["home"], request["owner"])
            # A running job has set the deadline for its own step, which may be hours long.
            if not lease.is_locked(lease.job_lock(request["home"])):
                deadline.move(request["home"], 0)
        answer = {"value": call(request["call"], request["args"], request["home"])}
    except (HostError, OSError) as error:
        answer = {"error": explain(error)}
    sys.stdout.write(ANSWER + json.dumps(answer) + "\n")
