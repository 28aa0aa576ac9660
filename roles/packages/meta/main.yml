---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Pin packages, and make other kernels and microcode bootable.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
