---
- name: Check PostgreSQL and the settings
  ansible.builtin.include_role:
    name: perflab.mitigations.postgresql
    tasks_from: check
  vars:
    postgresql_workloads: "{{ tpch_workloads }}"

- name: Publish the problems
  ansible.builtin.set_fact:
    tpch_problems: "{{ postgresql_problems }}"
