---
tuning_sysctls: "{{ campaign_settings.bench_tuning.sysctls | default({}, true) }}"
tuning_huge_pages: "{{ campaign_settings.bench_tuning.huge_pages | default(false, true) }}"
tuning_transparent_huge_pages: "{{ campaign_settings.bench_tuning.transparent_huge_pages | default('unchanged', true) }}"
tuning_governor: "{{ campaign_settings.bench_tuning.governor | default('', true) }}"
tuning_turbo: "{{ campaign_settings.bench_tuning.turbo | default(none) | ternary(true, false, 'unchanged') }}"
tuning_server_cpus: "{{ campaign_settings.bench_tuning.server_cpus | default('', true) }}"
tuning_client_cpus: "{{ campaign_settings.bench_tuning.client_cpus | default('', true) }}"
tuning_data_device: "{{ campaign_settings.bench_tuning.data_device | default('', true) }}"
tuning_filesystem: "{{ campaign_settings.bench_tuning.filesystem | default('xfs', true) }}"
tuning_mount_options: "{{ campaign_settings.bench_tuning.mount_options | default(['noatime']) }}"
tuning_shared_memory_bytes: 0
tuning_remove_data: false
