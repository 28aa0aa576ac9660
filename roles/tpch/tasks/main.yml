---
- name: Provide PostgreSQL and the data
  ansible.builtin.include_role:
    name: perflab.mitigations.postgresql
  vars:
    postgresql_workloads: "{{ tpch_workloads }}"
    postgresql_generator: "{{ tpch_generator }}"

- name: Publish what the trials need
  ansible.builtin.set_fact:
    tpch_provisioned: "{{ postgresql_provisioned }}"
