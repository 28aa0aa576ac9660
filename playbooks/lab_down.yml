---
- name: Stop the lab guest
  hosts: all
  gather_facts: false
  tasks:
    - name: Stop the guest, unless this run found it already running
      ansible.builtin.include_role:
        name: perflab.mitigations.lab
      vars:
        lab_state: stopped
      when:
        - lab_guest | default(false) | bool
        - lab_result is not defined or lab_result is changed
