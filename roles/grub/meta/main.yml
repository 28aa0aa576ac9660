---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Boot kernel parameters once, and leave the default entry alone.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
