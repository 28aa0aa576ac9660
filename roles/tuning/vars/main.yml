---
__tuning_campaign: "{{ campaign_settings.bench_tuning | default({}, true) }}"
__tuning_prefix: "{{ 'bench_tuning.' if campaign_settings is defined else 'tuning_' }}"
__tuning_settings:
  sysctls: "{{ tuning_sysctls }}"
  huge_pages: "{{ tuning_huge_pages | bool }}"
  transparent_huge_pages: "{{ tuning_transparent_huge_pages }}"
  governor: "{{ tuning_governor }}"
  turbo: "{{ tuning_turbo }}"
  server_cpus: "{{ tuning_server_cpus | string }}"
  client_cpus: "{{ tuning_client_cpus | string }}"
  data_device: "{{ tuning_data_device }}"
  filesystem: "{{ tuning_filesystem }}"
  mount_options: "{{ tuning_mount_options }}"

# Each tool's role has said how much shared memory its server will ask for.
__tuning_provisioned: >-
  {{ query('ansible.builtin.vars', *tuning_workloads | map(attribute='tool') | map('regex_replace', '$', '_provisioned')) }}
__tuning_shared_memory:
  - "{{ tuning_shared_memory_bytes }}"
  - "{{ __tuning_provisioned | map(attribute='shared_memory_bytes', default=0) | map('int') | max | default(0) }}"
