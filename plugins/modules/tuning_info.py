#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: tuning_info
short_description: Check whether a host can be tuned as asked
description:
  - The read-only part of the role C(perflab.mitigations.tuning). Above all, it checks that the data device is empty.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  settings:
    description: Every key of C(bench_tuning).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Check the tuning
  perflab.mitigations.tuning_info:
    settings: "{{ __tuning_settings }}"
"""

RETURN = r"""
problems:
  description: Why the host cannot be tuned so. Each starts with its key.
  returned: success
  type: list
notes:
  description: Where the tuning will depart from the request.
  returned: success
  type: list
free_bytes:
  description: What the data device will hold, or null without one.
  returned: success
  type: int
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.system.places import DEDICATED_HOME
from ..module_utils.tuning import tuning


def main() -> None:
    module = AnsibleModule(
        argument_spec={"settings": {"type": "dict", "required": True}},
        supports_check_mode=True,
    )
    module.exit_json(changed=False, **tuning.check(DEDICATED_HOME, **module.params))


if __name__ == "__main__":
    main()
