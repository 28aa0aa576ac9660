---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Turn a results folder, or imported runs, into a summary and reports.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
