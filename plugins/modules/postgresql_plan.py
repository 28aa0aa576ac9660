#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: postgresql_plan
short_description: Work out what the role postgresql has to do
description:
  - Runs on the controller, and changes nothing.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  workloads:
    description: Resolved workloads of the tools pgbench and tpch.
    type: list
    elements: dict
    required: true
  host:
    description: What M(perflab.mitigations.postgresql_probe) found, with the data sets' C(folder) and C(sizes).
    type: dict
    required: true
  generator:
    description: A tpchgen-cli program on the controller. By default it is looked for.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Work out what is left to do
  perflab.mitigations.postgresql_plan:
    workloads: "{{ postgresql_workloads }}"
    host: "{{ found }}"
"""

RETURN = r"""
loads:
  description: The steps for each data set that the host lacks.
  returned: success
  type: list
rehearsal:
  description: Steps that start the server once with each set of the user's settings.
  returned: success
  type: list
stop:
  description: Steps that stop the server, if one runs.
  returned: success
  type: list
login:
  description: How to reach the server while it loads.
  returned: success
  type: dict
shared_memory_bytes:
  description: The most that any of the workloads' servers asks for.
  returned: success
  type: int
"""
