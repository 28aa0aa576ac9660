#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: settings
short_description: Validate the campaign's variables
description:
  - Checks every C(bench_*) variable, and the controller's libraries, without contacting the host. Part of the role
    C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  purpose:
    description: For C(restore), only the variables that a restore needs are read.
    type: str
    choices:
      - campaign
      - attribution
      - restore
    default: campaign
"""

EXAMPLES = r"""
- name: Validate the campaign's variables
  perflab.mitigations.settings:
    purpose: campaign
"""

RETURN = r"""
settings:
  description: The variables with their defaults.
  returned: success
  type: dict
"""
