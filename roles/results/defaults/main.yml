---
results_dir: "{{ bench_results | default('') }}"
results_fail_when: "{{ bench_fail_when | default('') }}"
results_judge_hosts: true
results_settings: []
results_failures: []
# A job's disk is thrown away, and only its artifacts are kept.
results_attach_report: "{{ awx_job_id is defined or lookup('ansible.builtin.env', 'AWX_ISOLATED_DATA_DIR') != '' }}"
