---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Install the servers of some workloads, and load their data.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
