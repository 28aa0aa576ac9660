---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Load the data of query suites derived from TPC-H.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
