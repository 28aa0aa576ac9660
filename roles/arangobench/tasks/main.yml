---
- name: Unpack ArangoDB, and check that it knows every workload's settings
  ansible.builtin.include_role:
    name: perflab.mitigations.arangodb
    tasks_from: install
  vars:
    arangodb_settings: "{{ arangobench_workloads | map(attribute='options.settings') | combine }}"

- name: Say what was provisioned
  ansible.builtin.set_fact:
    arangobench_provisioned:
      instance: "{{ arangodb_instance }}"
      versions: {arangodb: "{{ arangodb_instance.version }}"}
