# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign import resume


class ActionModule(Action):
    ARGUMENTS = {"given": {"type": "str"}, "resume": {"type": "bool", "default": True}}
    _supports_check_mode = True
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        hosts = list(self.variables["ansible_play_hosts_all"])
        return {"path": str(resume.results_folder(args["given"], hosts, args["resume"]))}
