---
- name: Learn the distribution
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution, pkg_mgr]
  when: ansible_facts.os_family is not defined

- name: Read the distribution's package names
  ansible.builtin.include_vars: "{{ ansible_facts.os_family }}.yml"

- name: Install the packages
  ansible.builtin.include_tasks: install_{{ ansible_facts.os_family }}.yml
  vars:
    __postgresql_needs_server: "{{ 'server' in __postgresql_found.value.missing }}"
    __postgresql_from_pgdg: "{{ __postgresql_needs_server and postgresql_source == 'pgdg' }}"
    __postgresql_wanted: >-
      {{ [__postgresql_driver] + (__postgresql_packages[postgresql_source] if __postgresql_needs_server else []) }}

- name: Look for PostgreSQL again
  ansible.builtin.include_tasks: find.yml
  vars:
    __postgresql_may_install: false
