---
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
