---
- name: Read the host
  perflab.mitigations.host_facts:
    data_dir: "{{ workloads_data_dir }}"
    dedicated: "{{ workloads_dedicated }}"
  register: __workloads_host
