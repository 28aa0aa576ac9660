---
- name: Prepare
  hosts: all
  gather_facts: false
  tasks:
    - name: Keep the boot files and package states to compare with, and find the oldest microcode
      ansible.builtin.shell:
        cmd: |
          set -euo pipefail
          cp --recursive /boot /root
          dpkg --list >/root/packages
          apt-cache madison intel-microcode | awk 'END {print $3}' >/root/oldest
        executable: /bin/bash
        creates: /root/oldest
