---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Plan a campaign, run its trials and bring the host back.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
