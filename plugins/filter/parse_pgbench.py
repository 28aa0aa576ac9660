# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: parse_pgbench
short_description: The figures of one pgbench run
description:
  - Reads the output of pgbench 9.4 to 18. Give it stdout and stderr together, since old versions report an aborted
    client only on stderr, and still exit with 0.
  - Fails if a client aborted or could not connect, no transaction or fewer than asked were processed, or over 1% of
    them failed.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  _input:
    description: What pgbench printed.
    type: str
    required: true
  reconnect:
    description:
      - Whether pgbench ran with C(-C). From version 14 the output says so itself.
      - For older ones the default is to infer it from the time spent connecting.
    type: bool
"""

EXAMPLES = """
tps: "{{ ([run.stderr, run.stdout] | join('\\n') | perflab.mitigations.parse_pgbench).tps }}"
"""

RETURN = """
_value:
  description:
    - C(tps) excludes the first connections, and includes reconnections.
    - Also C(transactions), C(failed), C(scale), C(clients), C(threads), C(seconds), C(transaction_type), C(protocol),
      C(reconnect), C(rate_limited), C(latency_ms), C(latency_stddev_ms), C(lag_ms) and C(statements).
    - What the output does not give is null.
  type: dict
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError
from ansible.module_utils.parsing.convert_bool import boolean

from ..plugin_utils.model.errors import InvalidRun
from ..plugin_utils.tools.pgbench import output as pgbench_output


def parse_pgbench(text: object, reconnect: bool | str | None = None) -> pgbench_output.Report:
    if not isinstance(text, str):
        raise AnsibleFilterError(f"parse_pgbench: needs pgbench's output as one text, not {type(text).__name__}")
    try:
        return pgbench_output.parse(text, None if reconnect is None else boolean(reconnect))
    except InvalidRun as error:
        raise AnsibleFilterError(f"parse_pgbench: {error}") from error


class FilterModule:
    def filters(self) -> dict[str, Callable[..., pgbench_output.Report]]:
        return {"parse_pgbench": parse_pgbench}
