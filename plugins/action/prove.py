# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign.loop import Loop


class ActionModule(Action):
    ARGUMENTS = {
        "results": {"required": True},
        "visit": {"type": "dict", "required": True},
        "initramfs_microcode": {"type": "str"},
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        campaign = Loop(self.store(args["results"]), self.remote())
        entered, failure = campaign.enter(args["visit"], args["initramfs_microcode"])
        return {"entered": entered, "failed": failure is not None, "msg": failure or "proved"}
