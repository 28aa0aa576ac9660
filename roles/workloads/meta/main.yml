---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Install the code that runs steps on the host.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
