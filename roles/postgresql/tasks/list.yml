---
- name: Measure the data sets
  perflab.mitigations.agent:
    call: servers.postgresql.clusters.sizes
    args:
      folder: "{{ __postgresql_folder }}"
  register: __postgresql_sizes
