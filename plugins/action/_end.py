# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import Any

from ..plugin_utils.analysis import schedule
from ..plugin_utils.ansible_glue.action import Action
from ..plugin_utils.campaign import loop, resume


class ActionModule(Action):
    ARGUMENTS = {
        "results": {"required": True},
        "purpose": {"required": True},
        "claimed": {"type": "bool", "required": True},
        "measured": {"type": "bool", "required": True},
        "facts": {"type": "dict", "default": {}},
        "differences": {"type": "list", "elements": "str"},
        "error": {"type": "str"},
    }
    _requires_connection = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        store = self.store(args["results"])
        campaign = store.load()
        plan, facts, differences = campaign["plan"], args["facts"], args["differences"] or []
        untouched = bool(facts) and not (args["claimed"] or facts["recorded"] or facts["in_variant"])
        restored = untouched or args["differences"] == []
        error = args["error"] or (schedule.abandoned(plan, campaign["trials"]) if plan and args["measured"] else None)
        if plan:
            # A command that was refused must not mark a live campaign, or a finished one.
            stored = args["measured"] or (args["claimed"] and resume.is_unfinished(campaign))
        else:
            stored = args["purpose"] != "restore" and len(self.variables["ansible_play_hosts_all"]) > 1
        if stored:
            campaign["ending"] = loop.add_ending(store, restored, differences, error)
        problems = [error, *(f"not restored: {difference}" for difference in differences)]
        if args["purpose"] == "restore" and not (restored or error or differences):
            problems.append("not restored: the host runs a variant; set bench_dedicated_host to reboot it")
        result = {"stored": stored, "unfinished": resume.is_unfinished(campaign)}
        if args["purpose"] == "restore" and restored:
            found = "restored, and equal to its record" if args["claimed"] else "nothing to restore"
            result["perflab_say"] = f"{store.host}: {found}"
        return {**result, "changed": stored, "problem": "\n".join(filter(None, problems))}
