---
- name: Check PostgreSQL and the settings
  ansible.builtin.include_role:
    name: perflab.mitigations.postgresql
    tasks_from: check
  vars:
    postgresql_workloads: "{{ tpch_workloads }}"

- name: Publish the problems
  ansible.builtin.set_fact:
    tpch_problems: "{{ postgresql_problems + ([__tpch_foreign] if __tpch_copies_own and __tpch_differs else []) }}"
  vars:
    __tpch_copies_own: "{{ not tpch_generator and 'tpch' in tpch_workloads | map(attribute='options.server.data.kind') }}"
    __tpch_architecture: "{{ host_checks_facts.hardware.architecture }}"
    __tpch_differs: "{{ __tpch_architecture != lookup('ansible.builtin.pipe', 'uname -m') }}"
    __tpch_foreign: >-
      bench_tpch.generator: the controller's tpchgen-cli cannot run on {{ __tpch_architecture }}; name one built for it
