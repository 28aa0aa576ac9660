---
- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
  vars:
    runner_data_dir: "{{ postgresql_data_dir }}"
    runner_dedicated: "{{ postgresql_dedicated }}"

- name: Look for PostgreSQL
  ansible.builtin.include_tasks: find.yml
  vars:
    __postgresql_may_install: "{{ runner_host.dedicated }}"

- name: Install what is missing
  ansible.builtin.include_tasks: install.yml
  when: __postgresql_found.value.missing | length > 0

- name: List the data sets that are loaded
  ansible.builtin.import_tasks: list.yml

- name: Work out what is left to do
  perflab.mitigations.postgresql_plan:
    workloads: "{{ postgresql_workloads }}"
    host: "{{ __postgresql_host }}"
    generator: "{{ postgresql_generator }}"
  register: __postgresql_plan

- name: Load each missing data set
  ansible.builtin.include_tasks: load.yml
  loop: "{{ __postgresql_plan.loads }}"
  loop_control:
    loop_var: __postgresql_load
    label: "{{ __postgresql_load.name }}"

- name: Try the user's settings, and leave no server running
  perflab.mitigations.steps:
    steps: "{{ __postgresql_plan.rehearsal + __postgresql_plan.stop }}"
  changed_when: false

- name: Publish what was found and made
  ansible.builtin.set_fact:
    postgresql_provisioned: "{{ __postgresql_host | combine(__postgresql_summary) }}"
  vars:
    __postgresql_summary:
      versions:
        postgresql: "{{ __postgresql_host.version }}"
      shared_memory_bytes: "{{ __postgresql_plan.shared_memory_bytes }}"
