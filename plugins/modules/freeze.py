#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: freeze
short_description: Freeze the plan, and gather the trials so far
description:
  - Stores the plan on the controller and the host, and gives each the records that only the other has. Part of
    the role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign
options:
  plan:
    description: The plan.
    type: dict
    required: true
  link:
    description: Whether to link the folder as C(latest).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Freeze the plan, and gather the trials so far
  perflab.mitigations.freeze:
    plan: '{{ cleared.plan }}'
    results: '{{ campaign_results }}'
"""

RETURN = r"""
visit:
  description: The next trial, or null when the campaign is over.
  returned: success
  type: dict
"""
