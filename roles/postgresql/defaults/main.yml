---
postgresql_workloads: []
postgresql_bin_dir: "{{ campaign_settings.bench_postgresql.bin_dir | default('', true) }}"
postgresql_version: "{{ campaign_settings.bench_postgresql.version | default('', true) }}"
postgresql_source: "{{ campaign_settings.bench_postgresql.source | default('distribution', true) }}"
postgresql_repository: "{{ campaign_settings.bench_postgresql.repository | default('', true) }}"
postgresql_repository_key: "{{ campaign_settings.bench_postgresql.repository_key | default('', true) }}"
postgresql_generator: ""
postgresql_data_dir: "{{ bench_data_dir | default('', true) }}"
postgresql_dedicated: "{{ bench_dedicated_host | default(false) }}"
