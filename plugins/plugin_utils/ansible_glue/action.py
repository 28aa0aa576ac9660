"""What our action plugins share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, ClassVar

from ansible.plugins.action import ActionBase

from ...module_utils.system.commands import HostError
from ..campaign.remote import Remote, Unreachable
from ..model.errors import Refused
from ..records.store import HostStore


def plain(value: Any) -> Any:
    """Ansible's tagged strings and lazy containers as ordinary ones."""
    return json.loads(json.dumps(value, default=str))


class Action(ActionBase):
    """Validates its arguments, calls act, and turns our own errors into a failed task."""

    ARGUMENTS: ClassVar[dict[str, dict[str, Any]]] = {}
    _supports_check_mode = False

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.variables = task_vars or {}
        try:
            return {"changed": False, **plain(self.act(plain(self.validate_argument_spec(self.ARGUMENTS)[1])))}
        except (Refused, HostError, OSError) as error:
            return {"failed": True, "msg": str(error), "unreachable_host": isinstance(error, Unreachable)}

    def variable(self, name: str) -> Any:
        return plain(self._templar.template(self.variables.get(name)))

    def given_settings(self) -> dict[str, Any]:
        return {name: self.variable(name) for name in list(self.variables) if name.startswith("bench_")}

    def remote(self) -> Remote:
        return Remote(self, self.variable("runner_host"), self.variable("runner_owner"))

    def store(self, results: str) -> HostStore:
        return HostStore(Path(results), self.variables["inventory_hostname"])
