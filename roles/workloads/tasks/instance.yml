---
- name: Read the host
  ansible.builtin.import_tasks: read.yml

- name: Check the variables against the host
  perflab.mitigations._alone:
    stage: check
    server: "{{ workloads_server }}"
    facts: "{{ __workloads_host.facts }}"
    dedicated: "{{ workloads_dedicated }}"
  register: __workloads_checked

- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
  vars:
    runner_data_dir: "{{ workloads_data_dir }}"
    runner_dedicated: "{{ workloads_dedicated }}"

- name: Install the server
  ansible.builtin.include_role:
    name: perflab.mitigations.{{ workloads_server }}
    tasks_from: provide
  vars:
    workloads_section: "{{ __workloads_checked.section }}"

- name: Start or stop the instance
  perflab.mitigations._alone:
    stage: instance
    state: "{{ workloads_state }}"
    server: "{{ workloads_server }}"
    site: "{{ __workloads_checked.site }}"
    facts: "{{ __workloads_host.facts }}"
    options: "{{ workloads_options }}"
  register: __workloads_instance

- name: Keep how to reach it
  ansible.builtin.set_fact:
    workloads_instance: "{{ __workloads_instance.instance }}"
