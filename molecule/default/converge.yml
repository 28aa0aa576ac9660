---
- name: Provision
  hosts: all
  gather_facts: false
  tasks:
    - name: Resolve the workloads as a campaign does
      ansible.builtin.include_role:
        name: perflab.mitigations.campaign
        tasks_from: "{{ item }}"
        rolespec_validate: false
      loop: [prepare, read, plan]

    - name: Provide PostgreSQL and pgbench's data
      ansible.builtin.include_role:
        name: perflab.mitigations.pgbench
