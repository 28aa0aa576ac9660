#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: steps
short_description: Run steps on the host, detached
description:
  - Needs the role C(perflab.mitigations.runner). The steps outlive a dropped connection. The first
    that fails ends them, and fails the task with its output.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  steps:
    description: Each has a C(name), an C(argv) or a C(call), and a C(timeout) in seconds.
      C(plugins/plugin_utils/tool.py)
      lists the rest.
    type: list
    elements: dict
    required: true
"""

EXAMPLES = r"""
- name: Run steps on the host, detached
  perflab.mitigations.steps:
    steps:
      - name: flush
        argv:
          - sync
        timeout: 600
"""

RETURN = r"""
steps:
  description: The name, output, exit code and seconds of each step that ran.
  returned: success
  type: list
"""
