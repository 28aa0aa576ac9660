"""Ansible runs each task in a worker process, which would go on alone if ansible-playbook were killed."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from functools import cache
from multiprocessing.process import BaseProcess


@cache
def end_with_the_controller() -> None:
    controller = multiprocessing.parent_process()
    if controller:
        _end_unless_alive(controller)
        threading.Thread(target=_watch, args=[controller], daemon=True).start()


def _watch(controller: BaseProcess) -> None:
    while True:
        controller.join(1)
        _end_unless_alive(controller)


def _end_unless_alive(controller: BaseProcess) -> None:
    # is_alive tells at once, unless a later worker holds the same pipe open.
    if controller.is_alive() and os.getppid() == controller.pid:
        return
    # A worker that leads a process group has only its own children in it, such as ssh.
    os.kill(-os.getpid() if os.getpgrp() == os.getpid() else os.getpid(), signal.SIGKILL)
