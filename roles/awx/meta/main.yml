---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Define the project, job templates and workflow in AWX.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
