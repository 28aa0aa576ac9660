# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: parse_arangobench
short_description: Read the output of arangobench
description:
  - Reads one invocation of arangobench 3.x. With C(--runs) above 1, gives the median run.
  - Fails if a request failed or was incomplete, or if the summary is missing.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  _input:
    description: Its standard output and standard error.
    type: str
    required: true
"""

EXAMPLES = """
seconds: "{{ (lookup('file', 'run.log') | perflab.mitigations.parse_arangobench).seconds }}"
"""

RETURN = """
_value:
  description:
    - C(seconds), C(ops_per_second), C(operations), C(runs) and C(asynchronous).
    - C(test_case), C(complexity), C(concurrency), C(batch_size) and C(latency_ms), each null if it was not printed.
  type: dict
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..plugin_utils.model.errors import InvalidRun
from ..plugin_utils.tools.arangobench.output import Output, parse


def parse_arangobench(text: str) -> Output:
    try:
        return parse(text)
    except (InvalidRun, TypeError) as error:
        raise AnsibleFilterError(f"parse_arangobench: {error}") from error


class FilterModule:
    def filters(self) -> dict[str, Callable[[str], Output]]:
        return {"parse_arangobench": parse_arangobench}
