# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: failure_text
short_description: A failed task's result as text
description:
  - Joins its message and error output, or those of its failed items.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  _input:
    description: The result.
    type: dict
    required: true
"""

EXAMPLES = """
error: "{{ ansible_failed_result | perflab.mitigations.failure_text }}"
"""

RETURN = """
_value:
  description: The text.
  type: str
"""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.ansible_glue.failures import failure_text


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"failure_text": failure_text}
