# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.servers.postgresql.loading import provisioning


class ActionModule(Action):
    ARGUMENTS = {
        "workloads": {"type": "list", "elements": "dict", "required": True},
        "host": {"type": "dict", "required": True},
        "generator": {"default": ""},
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        return dict(provisioning(args["workloads"], args["host"], args["generator"]))
