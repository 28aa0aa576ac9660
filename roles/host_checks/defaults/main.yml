---
host_checks_dedicated: "{{ bench_dedicated_host | default(false) }}"
host_checks_data_dir: "{{ bench_data_dir | default('') }}"
host_checks_most_busy_pct: 100
host_checks_wait_seconds: 60
