---
- name: Write the summary and the reports
  perflab.mitigations.results:
    folder: "{{ results_dir }}"
    fail_when: "{{ results_fail_when | default('', true) }}"
    judge_hosts: "{{ results_judge_hosts }}"
