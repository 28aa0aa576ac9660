# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Calls one function of module_utils on the host."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue.action import Action


class ActionModule(Action):
    ARGUMENTS = {"call": {"required": True}, "args": {"type": "dict", "default": {}}}

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        value = self.remote().call(args["call"], args["args"])
        return {"value": value, "changed": isinstance(value, dict) and bool(value.get("changed"))}
