#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: reach
short_description: Wait for a host that may be rebooting
description:
  - Fails at once for a wrong name or a refused login. An unreachable host is a failed task, which can be rescued.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  seconds:
    description: How long to try.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Wait for a host that may be rebooting
  perflab.mitigations.reach:
    seconds: 60
"""
