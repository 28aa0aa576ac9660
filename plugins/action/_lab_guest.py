# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks, starts or stops the lab's guest."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.lab.guest import Guest


class ActionModule(Action):
    ARGUMENTS = {
        "state": {"choices": ["checked", "started", "stopped"], "required": True},
        "home": {"type": "path", "required": True},
        "name": {"required": True},
        "port": {"type": "int", "required": True},
        "flavour": {"choices": ["bios", "uefi"], "default": "bios"},
        "memory_mb": {"type": "int", "default": 2048},
        "fresh": {"type": "bool", "default": False},
    }
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        guest = Guest(Path(args["home"]).absolute(), args["name"], args["port"], args["flavour"], args["memory_mb"])
        if args["state"] == "started":
            return {"changed": guest.start(fresh=args["fresh"])}
        if args["state"] == "stopped":
            return {"changed": guest.stop()}
        guest.check_tools()
        guest.image.parent.mkdir(parents=True, exist_ok=True)
        return {"image": str(guest.image), "built": guest.image.exists(), "owner": f"{os.getuid()}:{os.getgid()}"}
