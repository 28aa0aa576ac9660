---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Tune a host until its next boot.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
