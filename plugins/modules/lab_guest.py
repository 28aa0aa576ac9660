#!/usr/bin/python
# Copyright: the perflab.mitigations maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: lab_guest
short_description: Start or stop the lab's QEMU guest
description:
  - Runs on the controller. Use it through the role C(perflab.mitigations.lab), which also builds the image.
author: perflab.mitigations maintainers (!UNKNOWN)
options:
  state:
    description:
      - V(checked) makes sure that the controller has the programs it needs, and says where the image belongs.
      - V(started) returns once the guest's ssh server answers.
    type: str
    choices: [checked, started, stopped]
    required: true
  home:
    description: The folder that holds images and guests.
    type: path
    required: true
  name:
    description: The guest's name. Each name has its own disks.
    type: str
    required: true
  port:
    description: The port on 127.0.0.1 that leads to the guest's ssh server.
    type: int
    required: true
  flavour:
    description: How the guest boots.
    type: str
    choices: [bios, uefi]
    default: bios
  memory_mb:
    description: The guest's memory.
    type: int
    default: 2048
  fresh:
    description: Discard the guest's disks before starting it.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Stop the guest
  perflab.mitigations.lab_guest:
    state: stopped
    home: ~/.cache/perflab-lab
    name: lab1
    port: 2222
"""

RETURN = r"""
image:
  description: The image's folder.
  type: str
  returned: when O(state=checked)
built:
  description: Whether the image exists.
  type: bool
  returned: when O(state=checked)
owner:
  description: The user and group ids that a new image must belong to.
  type: str
  returned: when O(state=checked)
"""
