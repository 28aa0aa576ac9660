---
postgresql_state: started
postgresql_settings: {}
postgresql_data_dir: "{{ bench_data_dir | default('', true) }}"
postgresql_dedicated: "{{ bench_dedicated_host | default(false) }}"
