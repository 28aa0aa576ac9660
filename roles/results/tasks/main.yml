---
- name: Write the summary and the reports
  perflab.mitigations.results:
    folder: "{{ results_dir | default('', true) }}"
    fail_when: "{{ results_fail_when | default('', true) }}"
    judge_hosts: "{{ results_judge_hosts }}"
    attach_report: "{{ results_attach_report }}"
    settings: "{{ results_settings }}"
  register: __results_written

- name: Keep what must fail the play
  ansible.builtin.set_fact:
    results_failures: "{{ __results_written.problems }}"
