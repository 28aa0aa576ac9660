# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: arangodb_start
short_description: The steps that start a private ArangoDB instance
description:
  - Internal to the role C(perflab.mitigations.arangodb).
author: perflab.mitigations maintainers (!UNKNOWN)
positional: engine, settings, memory_mb
options:
  _input:
    description: The fact C(arangodb_instance).
    type: dict
    required: true
  engine:
    description: The storage engine.
    type: str
    required: true
  settings:
    description: Server options, on top of the tuned ones.
    type: dict
    required: true
  memory_mb:
    description: The memory to tune for.
    type: int
    required: true
"""

EXAMPLES = """
steps: "{{ arangodb_instance | perflab.mitigations.arangodb_start('rocksdb', {}, 8192) }}"
"""

RETURN = """
_value:
  description: Steps for M(perflab.mitigations.steps).
  type: list
"""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.model.steps import Step
from ..plugin_utils.servers.arangodb import instance as arangodb


def arangodb_start(instance: dict[str, Any], engine: str, settings: dict[str, Any], memory_mb: int) -> list[Step]:
    return arangodb.start(instance, engine, {**arangodb.tuned(int(memory_mb) * 2**20), **settings})


class FilterModule:
    def filters(self) -> dict[str, Callable[..., list[Step]]]:
        return {"arangodb_start": arangodb_start}
