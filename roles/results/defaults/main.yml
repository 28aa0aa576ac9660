---
results_dir: "{{ bench_results | default('') }}"
results_fail_when: "{{ bench_fail_when | default('') }}"
results_judge_hosts: true
