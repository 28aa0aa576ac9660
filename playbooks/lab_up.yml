---
- name: Start the lab guest
  hosts: all
  gather_facts: false
  tasks:
    - name: Start the guest
      ansible.builtin.include_role:
        name: perflab.mitigations.lab
      vars:
        lab_state: started
      when: lab_guest | default(false) | bool
