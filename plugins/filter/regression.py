# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: regression
short_description: How much slower a value is than its baseline, in percent
description:
  - Gives C(100 * (1 - ratio)). The ratio is value / baseline for a throughput, and baseline / value for a duration.
  - Positive always means slower.
author: perflab.mitigations maintainers (!UNKNOWN)
positional: baseline, higher_is_better
options:
  _input:
    description: The variant's value, above zero.
    type: float
    required: true
  baseline:
    description: The baseline's value, above zero.
    type: float
    required: true
  higher_is_better:
    description: True for a throughput, false for a duration.
    type: bool
    default: true
"""

EXAMPLES = """
throughput: "{{ 900 | perflab.mitigations.regression(1000) }}"  # 10.0
duration: "{{ 12.5 | perflab.mitigations.regression(10, higher_is_better=false) }}"  # 20.0
"""

RETURN = """
_value:
  description: The percentage.
  type: float
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError
from ansible.module_utils.parsing.convert_bool import boolean

from ..plugin_utils.analysis import statistics


def regression(value: float | str, baseline: float | str, higher_is_better: bool | str = True) -> float:
    try:
        return round(statistics.regression(float(value), float(baseline), boolean(higher_is_better)), 10)
    except (TypeError, ValueError) as error:
        raise AnsibleFilterError(f"regression: {error}") from error


class FilterModule:
    def filters(self) -> dict[str, Callable[..., float]]:
        return {"regression": regression}
