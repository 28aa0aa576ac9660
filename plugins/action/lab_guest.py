# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starts and stops the lab guest, on the controller."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils.lab import Guest
from ..plugin_utils.model import Refused

ARGUMENTS = {
    "state": {"choices": ["checked", "started", "stopped"], "required": True},
    "home": {"type": "path", "required": True},
    "name": {"required": True},
    "port": {"type": "int", "required": True},
    "flavour": {"choices": ["bios", "uefi"], "default": "bios"},
    "memory_mb": {"type": "int", "default": 2048},
    "fresh": {"type": "bool", "default": False},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        args = self.validate_argument_spec(ARGUMENTS)[1]
        try:
            guest = Guest(Path(args["home"]).absolute(), args["name"], args["port"], args["flavour"], args["memory_mb"])
            if args["state"] == "started":
                return {"changed": guest.start(fresh=args["fresh"])}
            if args["state"] == "stopped":
                return {"changed": guest.stop()}
            guest.check_tools()
        except Refused as refusal:
            return {"failed": True, "msg": str(refusal)}
        guest.image.parent.mkdir(parents=True, exist_ok=True)
        owner = f"{os.getuid()}:{os.getgid()}"
        return {"changed": False, "image": str(guest.image), "built": guest.image.exists(), "owner": owner}
