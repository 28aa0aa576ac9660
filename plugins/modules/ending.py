#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ending
short_description: Store how a command left the host
description:
  - Adds whether the host was restored, and any error, to the results folder.
  - Part of the role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign
options:
  purpose:
    description: As for M(perflab.mitigations.settings).
    type: str
    required: true
  claimed:
    description: Whether this command claimed the host.
    type: bool
    required: true
  measured:
    description: Whether it got as far as the trials.
    type: bool
    required: true
  facts:
    description: What M(perflab.mitigations.host_facts) read.
    type: dict
    default: {}
  differences:
    description: From the host's record. Left out if the host was not compared with it.
    type: list
    elements: str
  error:
    description: What ended the campaign early.
    type: str
"""

EXAMPLES = r"""
- name: Store how a command left the host
  perflab.mitigations.ending:
    results: '{{ campaign_results }}'
    purpose: campaign
    claimed: true
    measured: true
    differences: []
"""

RETURN = r"""
problem:
  description: Why the play must fail, or an empty text.
  returned: success
  type: str
unfinished:
  description: Whether the campaign can be resumed.
  returned: success
  type: bool
"""
