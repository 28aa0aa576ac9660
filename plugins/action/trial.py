# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign.loop import Loop
from ..plugin_utils.campaign.remote import LIMITS
from ..plugin_utils.reports import progress

# Ansible loads this file before it forks, so the workers inherit what would cost each trial half a second.
with suppress(ImportError):
    import_module("scipy.special")


class ActionModule(Action):
    ARGUMENTS = {
        "results": {"required": True},
        "visit": {"type": "dict", "required": True},
        "entered": {"type": "dict", "default": {}},
        "failure": {"type": "dict", "default": {}},
        "cpus": {"type": "dict", "default": {}},
        **LIMITS,
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        campaign = Loop(self.store(args["results"]), self.remote())
        visit, entered, failure = args["visit"], args["entered"], args["failure"]
        if failure:
            campaign.record_failure(visit, entered, failure["reason"], failure["lost"])
        else:
            tools = {workload["tool"] for workload in campaign.plan["workloads"]}
            provisioned = {tool: self.variable(f"{tool}_provisioned") for tool in tools}
            campaign.measure(visit, entered, provisioned, args["cpus"], args)
        return {
            "changed": True,
            "visit": campaign.next_visit(entered.get("boot_id")),
            "perflab_say": progress.trial_text(campaign.plan, campaign.trials, campaign.progress.forecast()),
        }
