---
tuning_sysctls: "{{ __tuning_campaign.sysctls | default({}, true) }}"
tuning_huge_pages: "{{ __tuning_campaign.huge_pages | default(false, true) }}"
tuning_transparent_huge_pages: "{{ __tuning_campaign.transparent_huge_pages | default('unchanged', true) }}"
tuning_governor: "{{ __tuning_campaign.governor | default('', true) }}"
tuning_turbo: "{{ __tuning_campaign.turbo if __tuning_campaign.turbo | default(none) is boolean else 'unchanged' }}"
tuning_server_cpus: "{{ __tuning_campaign.server_cpus | default('', true) }}"
tuning_client_cpus: "{{ __tuning_campaign.client_cpus | default('', true) }}"
tuning_data_device: "{{ __tuning_campaign.data_device | default('', true) }}"
tuning_filesystem: "{{ __tuning_campaign.filesystem | default('xfs', true) }}"
tuning_mount_options: "{{ __tuning_campaign.mount_options | default(['noatime']) }}"
tuning_workloads: []
tuning_shared_memory_bytes: 0
tuning_remove_data: false
