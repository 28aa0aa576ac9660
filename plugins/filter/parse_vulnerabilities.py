# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: parse_vulnerabilities
short_description: Read the kernel's report on CPU vulnerabilities
description:
  - Takes the output of C(grep . /sys/devices/system/cpu/vulnerabilities/*), or of C(lscpu).
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  _input:
    description: The text.
    type: str
    required: true
"""

EXAMPLES = """
meltdown: "{{ (listing.stdout | perflab.mitigations.parse_vulnerabilities).meltdown.status }}"
"""

RETURN = """
_value:
  description: Each name with its C(detail) and a C(status) of C(mitigated), C(vulnerable), C(not_affected)
    or C(unknown).
  type: dict
"""

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.kernel import mitigations
from ..plugin_utils.model.errors import Refused


def parse_vulnerabilities(text: str) -> dict[str, dict[str, str]]:
    try:
        return mitigations.parse_vulnerabilities(str(text))
    except Refused as error:
        raise AnsibleFilterError(f"parse_vulnerabilities: {error}") from error


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"parse_vulnerabilities": parse_vulnerabilities}
