#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: host_facts
short_description: Read a host's hardware, mitigations and bootloader
description:
  - Reads what planning needs to know, and what stands in the way of booting variants. It changes nothing.
  - Waits for a host that may be rebooting, but not for a wrong name or a refused login. An unreachable host is a failed
    task, which can be rescued.
  - Secrets on the kernel's command line, such as an iSCSI password, are hidden.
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
  wait_seconds:
    description: How long to wait for the host.
    type: int
    default: 60
  code:
    description: The collection's host-side code. The action plugin fills this in.
    type: str
  secrets:
    description: Kernel parameters of the variants, for the host to hide. The action plugin fills this in.
    type: list
    elements: str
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

import base64
import sys
import tempfile
from importlib import import_module

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.system.launch import PACKAGE


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "dedicated": {"type": "bool", "default": False},
            "data_dir": {"type": "path"},
            "most_busy_pct": {"type": "float", "default": 100},
            "wait_seconds": {"type": "int", "default": 60},
            "code": {"type": "str", "no_log": True},
            "secrets": {"type": "list", "elements": "str", "no_log": True},
        },
        supports_check_mode=True,
    )
    request = {name: module.params[name] for name in ("dedicated", "data_dir", "most_busy_pct", "secrets")}
    with tempfile.NamedTemporaryFile(suffix=".zip") as code:
        code.write(base64.b64decode(module.params["code"]))
        code.flush()
        sys.path.insert(0, code.name)
        commands = import_module(PACKAGE + ".system.commands")
        try:
            module.exit_json(changed=False, facts=import_module(PACKAGE + ".agent.survey").survey(**request))
        except (commands.HostError, OSError) as error:
            module.fail_json(msg=commands.explain(error))


if __name__ == "__main__":
    main()
