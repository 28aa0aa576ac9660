#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: host_facts
short_description: Read a host's hardware, mitigations and bootloader
description:
  - Reads what planning needs to know, and what stands in the way of booting variants. It changes nothing.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  dedicated:
    description: Whether to look at the bootloader and for other databases too.
    type: bool
    default: false
  data_dir:
    description: The work folder.
    type: path
  most_busy_pct:
    description: A host busier than this is watched for a few more seconds. At 100 the load is not read.
    type: float
    default: 100
"""

EXAMPLES = r"""
- name: Read the host
  perflab.mitigations.host_facts:
    dedicated: true
  register: host
"""

RETURN = r"""
facts:
  description: C(hardware), C(state), C(cmdline), C(vulnerabilities), C(boot_problems) and more.
  returned: always
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.agent.survey import survey
from ..module_utils.system.commands import HostError


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "dedicated": {"type": "bool", "default": False},
            "data_dir": {"type": "path"},
            "most_busy_pct": {"type": "float", "default": 100},
        },
        supports_check_mode=True,
    )
    try:
        module.exit_json(changed=False, facts=survey(**module.params))
    except (HostError, OSError) as error:
        module.fail_json(msg=str(error))


if __name__ == "__main__":
    main()
