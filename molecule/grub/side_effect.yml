---
- name: Return to the default boot
  hosts: all
  gather_facts: false
  roles:
    - role: perflab.mitigations.grub
      grub_state: restored
