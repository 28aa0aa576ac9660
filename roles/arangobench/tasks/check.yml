---
- name: Check the host and the package
  ansible.builtin.include_role:
    name: perflab.mitigations.arangodb
    tasks_from: check

- name: List the problems
  ansible.builtin.set_fact:
    arangobench_problems: "{{ arangodb_problems }}"
