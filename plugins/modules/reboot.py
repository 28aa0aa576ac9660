#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: reboot
short_description: Reboot, and wait for a new boot id
description:
  - Waits out a variant that never answers, and checks the command line of one that does. Part of
    the role C(perflab.mitigations.grub).
author: perflab.mitigations maintainers (!UNKNOWN)
extends_documentation_fragment:
  - perflab.mitigations.campaign.limits
options:
  boot_id:
    description: The boot to leave.
    type: str
    required: true
  parameters:
    description: What the new command line must hold.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Reboot, and wait for a new boot id
  perflab.mitigations.reboot:
    boot_id: '{{ staged.boot_id }}'
    reboot_timeout: 1200
    grace_seconds: 600
"""
