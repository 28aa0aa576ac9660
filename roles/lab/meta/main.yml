---
galaxy_info:
  author: The perflab.mitigations maintainers
  description: Build, start and stop a Debian guest under QEMU on the controller.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [bookworm]
dependencies: []
