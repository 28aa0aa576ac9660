# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Claims the host for this run of ansible-playbook, or releases it."""

from __future__ import annotations

import os
from typing import Any

from ..module_utils.agent import lease
from ..module_utils.system.commands import HostError
from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign import ownership


class ActionModule(Action):
    ARGUMENTS = {"state": {"choices": ["claimed", "released"], "required": True}}

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        remote = self.remote(signed=False)
        owner = ownership.this_run(os.getppid())  # tasks run in children of ansible-playbook
        if args["state"] == "released":
            remote.call("agent.lease.release", {"owner": owner})
            return {}
        holder = remote.call("agent.lease.holder", {})
        alive = ownership.is_alive(holder) if holder and holder != owner else None
        if alive:
            raise HostError(lease.busy_message(holder))
        remote.call("agent.lease.claim", {"claimant": owner, "replaces": holder, "holder_is_dead": alive is False})
        return {"owner": owner}
