# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
name: arangodb_package
short_description: Check the variables of the role arangodb
description:
  - Internal to the role C(perflab.mitigations.arangodb).
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  _input:
    description: The role's variables, without their prefix.
    type: dict
    required: true
"""

EXAMPLES = """
package: "{{ variables | perflab.mitigations.arangodb_package }}"
"""

RETURN = """
_value:
  description: The package's file C(name), its C(version), and a list of C(problems).
  type: dict
"""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.servers.arangodb import instance as arangodb


def arangodb_package(variables: dict[str, Any]) -> dict[str, Any]:
    version = arangodb.stated_version(variables)
    of_instance = arangodb.instance_problems(variables["engine"], variables["settings"], version)
    return {
        "name": arangodb.package_name(variables),
        "version": arangodb.dotted(version or ()),
        "problems": arangodb.package_problems(variables, "arangodb_") + [f"arangodb_{text}" for text in of_instance],
    }


class FilterModule:
    def filters(self) -> dict[str, Callable[..., dict[str, Any]]]:
        return {"arangodb_package": arangodb_package}
