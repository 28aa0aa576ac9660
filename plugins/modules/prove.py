#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: prove
short_description: Set a variant's switches, and prove it
description:
  - Fails unless the host's state is what the variant asks for, and nothing else. Part of the role
    C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign
  - perflab.mitigations.campaign.visit
options:
  initramfs_microcode:
    description: Which microcode the booted initramfs carries.
    type: str
"""

EXAMPLES = r"""
- name: Set a variant's switches, and prove it
  perflab.mitigations.prove:
    results: '{{ campaign_results }}'
    visit: '{{ step.visit }}'
"""

RETURN = r"""
entered:
  description: The boot and the state.
  returned: success
  type: dict
"""
