---
- name: Undo the pin
  hosts: all
  gather_facts: false
  roles:
    - role: perflab.mitigations.packages
      packages_state: restored
