---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Read a host, and report what stands in the way of a campaign.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
