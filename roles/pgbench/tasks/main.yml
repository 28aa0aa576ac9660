---
- name: Provide PostgreSQL and the data
  ansible.builtin.include_role:
    name: perflab.mitigations.postgresql
  vars:
    postgresql_workloads: "{{ pgbench_workloads }}"

- name: Publish what the trials need
  ansible.builtin.set_fact:
    pgbench_provisioned: "{{ postgresql_provisioned }}"
