#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: boot_entry
short_description: Choose a variant for the next boot
description:
  - Writes one entry into GRUB's C(custom.cfg), unless the host runs it already. Part of the role
    C(perflab.mitigations.grub).
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  host_cmdline:
    description: The command line of the default boot.
    type: str
    required: true
  cmdline:
    description: The variant's own parameters.
    type: raw
    default: []
  cmdline_remove:
    description: Parameters of the host to drop.
    type: raw
    default: []
  files:
    description: C(linux) and C(initrd), in place of the default entry's.
    type: dict
    default: {}
  hold_units:
    description: Units to boot masked.
    type: list
    elements: str
    default: []
  marker:
    description: Names the trial on the command line.
    type: str
  reboot_timeout:
    description: Seconds that one reboot may take.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Choose a variant for the next boot
  perflab.mitigations.boot_entry:
    host_cmdline: root=/dev/vda1 ro
    cmdline:
      - nopti
    reboot_timeout: 1200
"""

RETURN = r"""
boot_id:
  description: The running boot.
  returned: success
  type: str
parameters:
  description: The entry's parameters.
  returned: success
  type: list
"""
