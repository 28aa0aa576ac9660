# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign import loop, resume
from ..plugin_utils.model.errors import Refused


class ActionModule(Action):
    ARGUMENTS = {
        "plan": {"type": "dict", "required": True},
        "results": {"required": True},
        "link": {"type": "bool", "default": False},
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        plan = args["plan"]
        versions = {}
        for tool in {workload["tool"] for workload in plan["workloads"]}:
            versions.update(self.variable(f"{tool}_provisioned")["versions"])
        if plan["versions"] and plan["versions"] != versions:
            raise Refused(f"the campaign cannot go on: it began with {plan['versions']}, and the host has {versions}")
        store = self.store(args["results"])
        campaign = loop.Loop.open(store, self.remote(), {**plan, "versions": versions})
        if args["link"]:
            resume.link_latest(Path(args["results"]))
        return {"changed": True, "visit": campaign.next_visit(last_boot_id=None)}
