#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: results_folder
short_description: Choose the results folder
description:
  - The user's folder, else the latest if it is unfinished for the play's hosts, else a new name. Nothing is made.
    Part of the role C(perflab.mitigations.campaign).
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  given:
    description: The user's folder.
    type: str
  resume:
    description: Whether an unfinished campaign goes on.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Choose the results folder
  perflab.mitigations.results_folder:
    resume: true
"""

RETURN = r"""
path:
  description: The folder.
  returned: success
  type: str
"""
