#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: trial
short_description: Run a trial's workloads, and keep its record
description:
  - Starts the detached runner, waits for it, and stores the record on the host and the controller. Part of the
    role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign
  - perflab.mitigations.campaign.visit
  - perflab.mitigations.campaign.limits
options:
  entered:
    description: What M(perflab.mitigations.prove) read.
    type: dict
    default: {}
  failure:
    description: The C(reason) that the variant was not entered, and whether the host is C(lost). Nothing is run
      then.
    type: dict
    default: {}
  cpus:
    description: CPU sets for C(server) and C(client).
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Run a trial's workloads, and keep its record
  perflab.mitigations.trial:
    results: '{{ campaign_results }}'
    visit: '{{ step.visit }}'
    entered: '{{ proved.entered }}'
    reboot_timeout: 1200
    grace_seconds: 600
"""

RETURN = r"""
visit:
  description: The next trial, or null when the campaign is over.
  returned: success
  type: dict
"""
