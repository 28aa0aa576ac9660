---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Unpack a pinned ArangoDB, and run a private instance of it.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
