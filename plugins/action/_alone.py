# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the role of a tool or a server does when it is used alone."""

from __future__ import annotations

from typing import Any
from uuid import uuid4

from ..plugin_utils.ansible_glue.workload_stages import WorkloadStages
from ..plugin_utils.campaign.alone import UsersInstance, result
from ..plugin_utils.model.errors import Refused
from ..plugin_utils.model.server import Site
from ..plugin_utils.model.settings import section
from ..plugin_utils.planning import alone, checks, plan, settings
from ..plugin_utils.planning.given_secrets import secrets_of
from ..plugin_utils.servers.registry import load_server
from ..plugin_utils.tools.registry import load_tool


class ActionModule(WorkloadStages):
    ARGUMENTS = {
        **WorkloadStages.ARGUMENTS,
        "stage": {"choices": ["resolve", "measure", "resume", "check", "instance"], "required": True},
        "state": {"choices": ["started", "stopped"]},
        "options": {"type": "dict", "default": {}},
        "facts": {"type": "dict"},
        "dedicated": {"type": "bool", "default": False},
    }

    def resolve(self, args: dict[str, Any]) -> dict[str, Any]:
        site = self._site(args)
        paused = bool(UsersInstance(self.remote(), load_tool(args["tool"]).server).describe().get("running"))
        return {
            "site": vars(site),
            "workloads": alone.resolve(site, args["facts"], paused, self.module),
            "paused": paused,
        }

    def measure(self, args: dict[str, Any]) -> dict[str, Any]:
        measured = self.provision(args).measure(args["workloads"], args["found"])
        return {
            "changed": True,
            "measured": {each["name"]: result(each, measured[each["name"]]) for each in args["workloads"]},
        }

    def resume(self, args: dict[str, Any]) -> dict[str, Any]:
        UsersInstance(self.remote(), load_tool(args["tool"]).server).resume()
        return {"changed": True}

    def check(self, args: dict[str, Any]) -> dict[str, Any]:
        site = self._site(args)
        problems = [
            *checks.data_problems(args["facts"], 0, None),
            *load_server(args["server"]).check(site, [], self.module)[1],
        ]
        if problems:
            raise Refused(*problems)
        return {"site": vars(site), "section": section(site.settings, args["server"])}

    def instance(self, args: dict[str, Any]) -> dict[str, Any]:
        given, users = self.given(args), UsersInstance(self.remote(), args["server"])
        secrets = secrets_of(given, [args["server"]])
        standing = users.plan(Site(**args["site"]), plan.capacity_of([], args["facts"]), args["options"], secrets)
        changed = users.start(standing, given, secrets) if args["state"] == "started" else users.stop(standing)
        return {"changed": changed, "instance": standing.facts}

    def _site(self, args: dict[str, Any]) -> Site:
        checked = settings.validate({**self.given(args), "bench_dedicated_host": args["dedicated"], "bench_runs": 1})
        facts = args["facts"]
        return Site(checked, facts["places"]["work"], facts["hardware"]["architecture"], uuid4().hex)
