---
runner_data_dir: "{{ bench_data_dir | default('') }}"
runner_dedicated: "{{ bench_dedicated_host | default(false) }}"
