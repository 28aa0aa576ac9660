# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign import resume
from ..plugin_utils.planning import plan


class ActionModule(Action):
    ARGUMENTS = {
        "facts": {"type": "dict", "required": True},
        "results": {"required": True},
        "attribute": {"type": "bool", "default": False},
    }
    _supports_check_mode = True
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        store = self.store(args["results"])
        draft = plan.draft(store.host, self.given_settings(), args["facts"], args["attribute"])
        resuming = draft.settings["bench_resume"] == "auto"
        stored = resume.stored_plan(draft.plan, store, args["facts"]["open_plan"], resuming)
        chosen = stored or draft.plan
        tools: dict[str, list[Any]] = {}
        for workload in chosen["workloads"]:
            tools.setdefault(workload["tool"], []).append(workload)
        return {
            "plan": chosen,
            "frozen": stored is not None,
            "settings": draft.settings,
            "tools": tools,
            "memory_bytes": draft.capacity.memory_bytes,
            "cpus": draft.capacity.cpus,
            "disk_bytes": draft.disk_bytes,
            "misfits": draft.misfits,
            "guarded": plan.is_guarded(chosen),
            "tuned": draft.tuned,
            "needs_packages": plan.needs_packages(chosen),
        }
