# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Provisions workloads: finds their servers, loads their data, and tries them."""

from __future__ import annotations

from typing import Any

from ..module_utils.system.commands import HostError
from ..plugin_utils.ansible_glue.workload_stages import WorkloadStages
from ..plugin_utils.campaign.provision import run_steps
from ..plugin_utils.planning.workloads import by_server
from ..plugin_utils.reports import progress
from ..plugin_utils.servers.registry import load_server


class ActionModule(WorkloadStages):
    ARGUMENTS = {
        **WorkloadStages.ARGUMENTS,
        "stage": {"choices": ["clear", "find", "begin", "fill", "abandon", "rehearse"], "required": True},
        "load": {"type": "str"},
        "entry_seconds": {"type": "float", "default": 0},
        "cpus": {"type": "dict", "default": {}},
    }

    def clear(self, args: dict[str, Any]) -> dict[str, Any]:
        """Stop our own servers, and name the roles that install the ones needed."""
        self.remote().call("agent.runner.clear", {"work": args["site"]["work"]})
        roles = {name: load_server(name).role for name in by_server(args["workloads"])}
        sections = args["site"]["settings"]
        return {
            "servers": [
                {"role": role, "section": sections.get(f"bench_{name}")} for name, role in roles.items() if role
            ]
        }

    def find(self, args: dict[str, Any]) -> dict[str, Any]:
        provision = self.provision(args)
        provisioned = provision.find()
        loads = [
            {
                "name": name,
                "role": load_server(server).role,
                "user": load.user,
                "login": load.login,
                "uploads": load.uploads,
            }
            for name, (server, load) in provision.loads(provisioned["found"]).items()
        ]
        needs_size = not loads and provision.site.settings["bench_tuning"].get("huge_pages")
        size = provision.shared_memory_bytes(provisioned["found"]) if needs_size else 0
        return {"provisioned": {**provisioned, "shared_memory_bytes": size}, "loads": loads}

    def begin(self, args: dict[str, Any]) -> dict[str, Any]:
        provision = self.provision(args)
        __, load = provision.loads(args["found"])[args["load"]]
        try:
            run_steps(provision.remote, getattr(load, args["stage"]), provision.secrets)
        except HostError as error:
            raise HostError(f"Loading {load.name} failed: {error}") from error
        return {"changed": True}

    fill = abandon = begin

    def rehearse(self, args: dict[str, Any]) -> dict[str, Any]:
        provision = self.provision(args)
        provision.rehearse(args["found"])
        workloads = provision.with_run_lengths(args["found"], args["entry_seconds"], args["cpus"])
        return {"workloads": workloads, "perflab_say": progress.pilot_text(args["workloads"], workloads)}
