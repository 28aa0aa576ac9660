# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  results:
    description: The results folder.
    type: str
    required: true
"""

    FACTS = r"""
options:
  facts:
    description: What M(perflab.mitigations.host_facts) read.
    type: dict
    required: true
"""

    VISIT = r"""
options:
  visit:
    description: The trial that is due.
    type: dict
    required: true
"""

    LIMITS = r"""
options:
  reboot_timeout:
    description: Seconds that one reboot may take.
    type: int
    required: true
  grace_seconds:
    description: The grace of the host's deadline.
    type: int
    required: true
  power_cycle_command:
    description: Shell text that the controller runs once if the host stays away.
    type: str
"""
