"""The results folder: hosts/HOST/{plan.json, trials/, raw/, endings/}. A stored file is never replaced."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ...module_utils.system.files import write_new
from ..model.errors import Refused
from ..model.plan import FORMAT
from ..model.trial import Campaign


class HostStore:
    def __init__(self, results: Path, host: str) -> None:
        self.host = host
        escaped = quote(host, safe="")
        self.folder = results / "hosts" / ("%2E" + escaped[1:] if escaped.startswith(".") else escaped)

    def add(self, name: str, content: object) -> None:
        write_new(str(self.folder / name), json.dumps(content, allow_nan=False, indent=1))

    def add_numbered(self, kind: str, number: int, content: object) -> None:
        self.add(f"{kind}/{number:05d}.json", content)

    def numbers(self, kind: str) -> list[int]:
        return sorted(int(path.stem) for path in (self.folder / kind).glob("[0-9]*.json"))

    def read(self, name: str) -> Any:
        try:
            return json.loads((self.folder / name).read_bytes())
        except ValueError as error:
            raise Refused(f"{self.folder / name} is damaged: {error}") from error

    def read_numbered(self, kind: str, number: int) -> Any:
        return self.read(f"{kind}/{number:05d}.json")

    def load(self) -> Campaign:
        plan = self.read("plan.json") if (self.folder / "plan.json").exists() else None
        if plan and plan["format"] > FORMAT:
            raise Refused(f"{self.folder} has format {plan['format']}: upgrade perflab.mitigations to read it")
        endings = self.numbers("endings")
        return {
            "host": self.host,
            "plan": plan,
            "trials": [self.read_numbered("trials", number) for number in self.numbers("trials")],
            "ending": self.read_numbered("endings", endings[-1]) if endings else None,
        }


def load_campaigns(results: Path) -> list[Campaign]:
    return [HostStore(results, unquote(folder.name)).load() for folder in sorted(results.glob("hosts/*/"))]
