---
__postgresql_own_settings: >-
  {{ dict(postgresql_workloads | map(attribute='name') | zip(postgresql_workloads | map(attribute='options.server.own'))) }}
__postgresql_folder: "{{ runner_host.data }}/postgresql"
__postgresql_host: >-
  {{ __postgresql_found.value | combine({'folder': __postgresql_folder, 'sizes': __postgresql_sizes.value}) }}
