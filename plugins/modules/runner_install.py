#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: runner_install
short_description: Install the collection's host-side code
description:
  - Makes the work folder, and puts the code that the roles calls beside the host's records.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  dedicated:
    description: Whether files may be written outside the work folder.
    type: bool
    required: true
  data_dir:
    description: The work folder.
    type: path
  sources:
    description: The code by file name. The action plugin fills this in.
    type: dict
"""

EXAMPLES = r"""
- name: Install the runner
  perflab.mitigations.runner_install:
    dedicated: false
"""

RETURN = r"""
host:
  description: The folders C(home), C(work), C(data) and C(agent), the C(python) that runs the code, and C(dedicated).
  returned: always
  type: dict
"""

import hashlib
import json
import os
import sys
from typing import Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.system import files
from ..module_utils.system.commands import HostError
from ..module_utils.system.launch import PACKAGE
from ..module_utils.system.places import make, places


def install(folder: str, sources: Dict[str, str]) -> bool:
    package = os.path.join(folder, PACKAGE)
    last = os.path.join(package, "__init__.py")
    if os.path.exists(last):
        return False
    for name, text in sources.items():
        os.makedirs(os.path.dirname(os.path.join(package, name)), exist_ok=True)
        with open(os.path.join(package, name), "w", encoding="utf-8") as file:
            file.write(text)
    os.sync()
    files.write(last, "")
    return True


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "dedicated": {"type": "bool", "required": True},
            "data_dir": {"type": "path"},
            "sources": {"type": "dict"},
        },
        no_log=True,  # or the whole of the sources would go to the system log
    )
    dedicated, sources = module.params["dedicated"], module.params["sources"]
    host = places(dedicated, module.params["data_dir"])
    os.umask(0o022)
    try:
        make(host, dedicated)
        digest = hashlib.sha256(json.dumps(sources, sort_keys=True).encode()).hexdigest()[:12]
        agent = os.path.join(host["home"], "agent", digest)
        changed = install(agent, sources)
    except HostError as error:
        module.fail_json(msg=str(error))
    except OSError as error:
        module.fail_json(msg=f"bench_data_dir: {error}")
    module.exit_json(
        changed=changed, invocation={}, host=dict(host, agent=agent, python=sys.executable, dedicated=dedicated)
    )


if __name__ == "__main__":
    main()
