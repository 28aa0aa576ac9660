"""The instance that a server's role starts for the user, and what a tool's role registers."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from ..model.errors import Refused
from ..model.measurement import Measurement
from ..model.plan import Workload
from ..model.secrets import Secrets
from ..model.server import Capacity, Site, Standing
from ..model.settings import Given
from ..servers import lifecycle
from ..servers.registry import load_server
from .provision import run_steps
from .remote import Remote


@dataclass(frozen=True)
class UsersInstance:
    remote: Remote
    name: str  # of the server

    def describe(self) -> dict[str, Any]:
        """Its `given` settings, `secrets` and steps to `start`, and if it is `running`. Empty once it was stopped."""
        return dict(self.remote.call("servers.standing.describe", {"name": self.name}))

    def plan(self, site: Site, capacity: Capacity, options: dict[str, Any], secrets: Secrets) -> Standing:
        server = load_server(self.name)
        if not server.standing:
            raise Refused(f"{self.name} has no instance outside a trial")
        return server.standing(server.find(site, [], self.remote.call), site, capacity, options, secrets)

    def start(self, standing: Standing, given: Given, secrets: Secrets) -> bool:
        """Whether anything changed. With other settings it is started again, on the same data."""
        stop = lifecycle.stop(standing.instance)
        start = [*stop, *lifecycle.start(standing.instance), *standing.instance.after_start]
        before = self.describe()
        if before.get("running") and before["start"] == start:
            return False
        request = {"given": given, "start": start, "secrets": secrets}
        self.remote.call("servers.standing.remember", {"name": self.name, "request": request})
        run_steps(self.remote, start if before.get("running") else [*stop, *standing.first, *start], secrets)
        return True

    def stop(self, standing: Standing) -> bool:
        before = self.describe()
        if before:
            run_steps(self.remote, lifecycle.stop(standing.instance), {})
            self.remote.call("servers.standing.forget", {"name": self.name})
        return bool(before.get("running"))

    def resume(self) -> None:
        before = self.describe()
        run_steps(self.remote, before["start"], before["secrets"])


def result(workload: Workload, measured: Measurement) -> dict[str, Any]:
    return {**asdict(measured), "unit": workload["unit"], "higher_is_better": workload["higher_is_better"]}
