# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Freezes the plan, and then proves and measures one attempt after another."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ..plugin_utils.ansible_glue.stages import Stages
from ..plugin_utils.campaign import resume
from ..plugin_utils.campaign.loop import Loop, refuse_changes
from ..plugin_utils.campaign.remote import LIMITS
from ..plugin_utils.model.plan import Plan
from ..plugin_utils.model.secrets import Secrets
from ..plugin_utils.planning.given_secrets import secrets_of
from ..plugin_utils.planning.workloads import by_server
from ..plugin_utils.reports import progress

# Ansible loads this file before it forks, so the workers inherit what would cost each trial half a second.
with suppress(ImportError):
    import_module("scipy.special")


class ActionModule(Stages):
    ARGUMENTS = {
        "stage": {"choices": ["freeze", "prove", "measure"], "required": True},
        "results": {"required": True},
        "plan": {"type": "dict"},
        "workloads": {"type": "list", "elements": "dict"},
        "link": {"type": "bool", "default": False},
        "provisioned": {"type": "dict"},
        "attempt": {"type": "dict"},
        "initramfs_microcode": {"type": "str"},
        "entered": {"type": "dict", "default": {}},
        "failure": {"type": "dict", "default": {}},
        "cpus": {"type": "dict", "default": {}},
        **{name: {**spec, "required": False} for name, spec in LIMITS.items()},
    }

    def freeze(self, args: dict[str, Any]) -> dict[str, Any]:
        plan, versions, remote = args["plan"], args["provisioned"]["versions"], self.remote()
        refuse_changes(remote, plan, versions, self._secrets(plan))
        campaign = Loop.open(
            self.store(args["results"]), remote, {**plan, "versions": versions, "workloads": args["workloads"]}
        )
        if args["link"]:
            resume.link_latest(Path(args["results"]))
        return {"changed": True, "attempt": campaign.next_attempt(last_boot_id=None)}

    def prove(self, args: dict[str, Any]) -> dict[str, Any]:
        campaign = Loop(self.store(args["results"]), self.remote())
        entered, failure = campaign.enter(args["attempt"], args["initramfs_microcode"])
        return {"entered": entered, "failed": failure is not None, "msg": failure or "proved"}

    def measure(self, args: dict[str, Any]) -> dict[str, Any]:
        campaign = Loop(self.store(args["results"]), self.remote())
        attempt, entered, failure = args["attempt"], args["entered"], args["failure"]
        known = len(campaign.trials)
        if failure:
            campaign.record_failure(attempt, entered, failure["reason"], failure["lost"])
        else:
            secrets = self._secrets(campaign.plan)
            campaign.measure(attempt, entered, args["provisioned"]["found"], args["cpus"], secrets, args)
        return {
            "changed": True,
            "attempt": campaign.next_attempt(entered.get("boot_id")),
            "perflab_say": progress.trials_text(campaign.plan, campaign.trials[known:], campaign.progress.forecast()),
        }

    def _secrets(self, plan: Plan) -> Secrets:
        return secrets_of(self.given_settings(), by_server(plan["workloads"]))
