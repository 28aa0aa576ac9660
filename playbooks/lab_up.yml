---
- name: Start the lab guest
  hosts: all
  gather_facts: false
  tasks:
    - name: Prepare hosts that are lab guests
      when: lab_guest | default(false) | bool
      block:
        - name: Start the guest
          ansible.builtin.include_role:
            name: perflab.mitigations.lab
          vars:
            lab_state: started

        # Variants and workloads in an inventory would win over a study's, so the demo's are in a group of their own.
        - name: Choose the demo campaign unless another is asked for
          ansible.builtin.group_by:
            key: lab_demo
          changed_when: false
          when: bench_study is not defined and bench_plan is not defined
