---
- name: Read the host
  perflab.mitigations.host_facts:
    dedicated: "{{ host_checks_dedicated }}"
    data_dir: "{{ host_checks_data_dir }}"
    most_busy_pct: "{{ host_checks_most_busy_pct }}"
    wait_seconds: "{{ host_checks_wait_seconds }}"
  register: __host_checks_read

- name: Keep what was read
  ansible.builtin.set_fact:
    host_checks_facts: "{{ __host_checks_read.facts }}"
