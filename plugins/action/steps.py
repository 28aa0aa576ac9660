# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any
from uuid import uuid4

from ..module_utils.system.commands import HostError
from ..plugin_utils.ansible_glue.action import Action


class ActionModule(Action):
    ARGUMENTS = {"steps": {"type": "list", "elements": "dict", "required": True}}

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        steps = args["steps"]
        if not steps:
            return {"steps": []}
        remote = self.remote()
        remote.reconnect()
        timeout = 60 + sum(step["timeout"] for step in steps)
        outcome = remote.call("agent.runner.steps", {"job": uuid4().hex, "steps": steps}, timeout)
        if outcome is None:
            raise HostError("the host rebooted, or the runner was killed, before the steps ended")
        if outcome["error"]:
            return {"failed": True, "msg": outcome["error"], "steps": outcome["steps"]}
        return {"changed": True, "steps": outcome["steps"]}
