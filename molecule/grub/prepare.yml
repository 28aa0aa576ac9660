---
- name: Prepare
  hosts: all
  gather_facts: false
  tasks:
    - name: Keep a copy of the default boot to compare with
      ansible.builtin.command:
        cmd: cp --recursive /boot /proc/cmdline /root
        creates: /root/boot
