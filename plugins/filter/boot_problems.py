# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: boot_problems
short_description: What stands in the way of booting variants on a host
description:
  - Covers the init system, the bootloader and other databases.
author: perflab.mitigations maintainers (!UNKNOWN)
positional: hold_units
options:
  _input:
    description: What M(perflab.mitigations.host_facts) read.
    type: dict
    required: true
  hold_units:
    description: Units that variants boot masked.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
problems: "{{ host_checks_facts | perflab.mitigations.boot_problems([]) }}"
"""

RETURN = """
_value:
  description: A sentence for each problem.
  type: list
"""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.planning.checks import boot_problems


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"boot_problems": boot_problems}
