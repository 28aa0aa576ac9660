# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue import dependencies
from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.planning import plan, settings


class ActionModule(Action):
    ARGUMENTS = {"purpose": {"choices": ["campaign", "attribution", "restore"], "default": "campaign"}}
    _supports_check_mode = True
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        given = self.given_settings()
        if args["purpose"] == "restore":
            # A mistake in the campaign's variables must not keep a host from coming back.
            checked = settings.validate({key: given[key] for key in settings.FOR_RESTORE if key in given})
        else:
            dependencies.require(dependencies.COLLECTIONS)
            checked = plan.check_input(given, args["purpose"] == "attribution")
        return {"settings": checked}
