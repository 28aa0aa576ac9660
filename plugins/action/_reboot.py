# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..module_utils.boot.default_boot import MARKER
from ..module_utils.system.commands import HostError
from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign.remote import LIMITS
from ..plugin_utils.kernel import proof


class ActionModule(Action):
    ARGUMENTS = {
        "boot_id": {"required": True},
        "parameters": {"type": "list", "elements": "str", "default": []},
        **LIMITS,
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        booted = self.remote().reboot(args["boot_id"], args)
        if args["parameters"] and MARKER not in booted["cmdline"]:
            raise HostError(
                "the host came up in its default boot: the variant panicked, hung or had no network, "
                "or GRUB ignored the one-shot choice"
            )
        failures = proof.boot_failures(booted, args["parameters"], args["boot_id"])
        if failures:
            raise HostError(*failures)
        return {"changed": True}
