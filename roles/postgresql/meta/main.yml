---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Find or install PostgreSQL, and load data sets into private instances.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
