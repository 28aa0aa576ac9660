---
- name: Check PostgreSQL and the settings
  ansible.builtin.include_role:
    name: perflab.mitigations.postgresql
    tasks_from: check
  vars:
    postgresql_workloads: "{{ pgbench_workloads }}"

- name: Publish the problems
  ansible.builtin.set_fact:
    pgbench_problems: "{{ postgresql_problems }}"
