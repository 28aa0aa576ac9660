#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: claim
short_description: Claim the host for this playbook run
description:
  - Fails while another campaign is live on it, and takes over from one that was killed. Part of the
    role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
"""

EXAMPLES = r"""
- name: Claim the host for this playbook run
  perflab.mitigations.claim: null
"""

RETURN = r"""
owner:
  description: Signs later calls, as the fact C(runner_owner).
  returned: success
  type: dict
"""
