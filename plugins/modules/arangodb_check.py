#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: arangodb_check
short_description: Say why a host could not run a private ArangoDB instance
description:
  - Looks for the programs that unpack the package, and for another server on the port. Changes nothing.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  package:
    description: The package's file name.
    type: str
    required: true
  port:
    description: The instance's port.
    type: int
    required: true
  dedicated:
    description: See C(bench_dedicated_host).
    type: bool
    required: true
  work:
    description: The work folder, unless it is the default one.
    type: str
"""

EXAMPLES = r"""
- name: Check the host
  perflab.mitigations.arangodb_check:
    package: arangodb3_3.11.14-1_amd64.deb
    port: 18529
    dedicated: false
"""

RETURN = r"""
problems:
  description: A sentence for each.
  returned: success
  type: list
  elements: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.servers.arangodb.package import host_problems
from ..module_utils.system.places import places


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "package": {"type": "str", "required": True},
            "port": {"type": "int", "required": True},
            "dedicated": {"type": "bool", "required": True},
            "work": {"type": "str"},
        },
        supports_check_mode=True,
    )
    where = places(module.params["dedicated"], module.params["work"])
    problems = host_problems(module.params["package"], module.params["port"], where["work"], where["home"])
    module.exit_json(changed=False, problems=problems)


if __name__ == "__main__":
    main()
