---
- name: Read the host
  ansible.builtin.include_role:
    name: perflab.mitigations.host_checks
  vars:
    host_checks_most_busy_pct: "{{ 100 if campaign_purpose == 'restore' else campaign_settings.bench_max_busy_pct }}"
