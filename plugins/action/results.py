# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..plugin_utils import results
from ..plugin_utils.action import Action


class ActionModule(Action):
    ARGUMENTS = {
        "folder": {"type": "path", "required": True},
        "fail_when": {"type": "str", "default": ""},
        "judge_hosts": {"type": "bool", "default": True},
    }
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        outcome = results.report(Path(args["folder"]).absolute(), args["fail_when"], args["judge_hosts"])
        return {
            "changed": True,
            "perflab_say": outcome.text,
            "ansible_facts": {"results_failures": outcome.failures},
            "ansible_stats": {"data": {"mitigations": outcome.summary}, "aggregate": False, "per_host": False},
        }
