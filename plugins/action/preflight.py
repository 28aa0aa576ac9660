# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.planning import checks
from ..plugin_utils.reports import progress


class ActionModule(Action):
    ARGUMENTS = {
        "draft": {"type": "dict", "required": True},
        "facts": {"type": "dict", "required": True},
        "results": {"required": True},
        "only_showing": {"type": "bool", "default": False},
    }
    _supports_check_mode = True
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        draft, facts = args["draft"], args["facts"]
        plan = draft["plan"]
        packages = self.variable("packages_resolved") or {}
        if not draft["frozen"] and not packages.get("problems"):
            plan["variants"] = packages.get("variants") or plan["variants"]
            plan["notes"] += packages.get("notes", []) + (self.variable("tuning_notes") or [])
        free = self.variable("tuning_free_bytes") or facts["free_bytes"] + facts["data_bytes"]
        problems = [
            *checks.problems(plan, draft["settings"], facts),
            *draft["misfits"],
            *checks.disk_problems(draft["disk_bytes"], int(free), facts["places"]["data"]),
            *packages.get("problems", []),
            *(each for role in ("tuning", *draft["tools"]) for each in self.variable(f"{role}_problems") or []),
        ]
        text = progress.plan_text(plan, self.store(args["results"]).load()["trials"], draft["disk_bytes"])
        if draft["frozen"]:
            text += (
                f"\n  Resuming the campaign of {plan['created']}: no trial on record, here or on the host, is repeated"
            )
        consent = checks.missing_consent(plan, draft["settings"], draft["tuned"])
        if consent and args["only_showing"]:
            text += f"\n  Before it can run: {consent}"
        elif consent:
            problems.insert(0, consent)
        return {"plan": plan, "perflab_say": text, "refusal": "\n".join(dict.fromkeys(problems))}
