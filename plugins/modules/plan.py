#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: plan
short_description: Resolve a campaign's plan
description:
  - Builds the plan from the C(bench_*) variables and the host's facts, or takes the frozen one of an unfinished
    campaign. Part of the role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign
  - perflab.mitigations.campaign.facts
options:
  attribute:
    description: Whether to build the variants from the host's active mitigations.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Resolve a campaign's plan
  perflab.mitigations.plan:
    facts: '{{ host_checks_facts }}'
    results: '{{ campaign_results }}'
"""

RETURN = r"""
plan:
  description: The plan.
  returned: success
  type: dict
tools:
  description: Its workloads by tool.
  returned: success
  type: dict
"""
