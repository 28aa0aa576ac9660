---
- name: Check the tuning against the host
  perflab.mitigations.tuning_info:
    settings: "{{ __tuning_settings }}"
  register: __tuning_checked

- name: Keep the findings
  ansible.builtin.set_fact:
    tuning_findings: "{{ __tuning_checked }}"
    tuning_problems: "{{ __tuning_checked.problems | map('regex_replace', '^', 'tuning_') | list }}"
    tuning_notes: "{{ __tuning_checked.notes }}"
    tuning_free_bytes: "{{ __tuning_checked.free_bytes }}"
