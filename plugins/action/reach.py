# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import re
from typing import Any

from ..module_utils.system.commands import HostError
from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign.remote import Unreachable

_HOPELESS = re.compile(r"Permission denied|Could not resolve|Host key verification|password", re.IGNORECASE)


class ActionModule(Action):
    ARGUMENTS = {"seconds": {"type": "int", "required": True}}
    _supports_check_mode = True

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        remote = self.remote()

        def attempt() -> None:
            try:
                answer = remote.shell(["sh", "-c", "systemctl is-system-running"])
            except Unreachable as error:
                if _HOPELESS.search(str(error)):
                    raise HostError(str(error)) from error
                raise
            if "stopping" in answer["stdout"]:
                raise Unreachable("the host is shutting down")

        remote.patiently(attempt, args["seconds"])
        return {}
