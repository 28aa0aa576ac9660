---
- name: Find the binaries, and check the settings against them
  perflab.mitigations.postgresql_probe:
    data_dir: "{{ postgresql_data_dir }}"
    dedicated: "{{ postgresql_dedicated }}"
    bin_dir: "{{ postgresql_bin_dir }}"
    version: "{{ postgresql_version | string }}"
    source: "{{ postgresql_source }}"
    settings: "{{ __postgresql_own_settings }}"
  register: __postgresql_probed

- name: Publish the problems
  ansible.builtin.set_fact:
    postgresql_problems: "{{ __postgresql_probed.found.problems }}"
