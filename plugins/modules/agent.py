#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: agent
short_description: Call a function of the host-side code
description:
  - Needs the role C(perflab.mitigations.runner). A call costs far less than a module, and is repeated if the connection
    drops.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  call:
    description: The function, as C(module.function) under C(plugins/module_utils).
    type: str
    required: true
  args:
    description: Its arguments.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Call a function of the host-side code
  perflab.mitigations.agent:
    call: system.state.reading
    args:
      process: {}
"""

RETURN = r"""
value:
  description: What the function returned.
  returned: success
  type: raw
"""
