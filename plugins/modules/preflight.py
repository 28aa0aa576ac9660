#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: preflight
short_description: Show a plan, and all that stands in its way
description:
  - Gathers every problem that the host, the packages, the tuning and the tools have. Part of the
    role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign
  - perflab.mitigations.campaign.facts
options:
  draft:
    description: What M(perflab.mitigations.plan) returned.
    type: dict
    required: true
  only_showing:
    description: Missing consent is then no problem.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Show a plan, and all that stands in its way
  perflab.mitigations.preflight:
    draft: '{{ draft }}'
    facts: '{{ host_checks_facts }}'
    results: '{{ campaign_results }}'
"""

RETURN = r"""
plan:
  description: The plan with exact versions.
  returned: success
  type: dict
refusal:
  description: A line for each problem, or an empty text.
  returned: success
  type: str
"""
