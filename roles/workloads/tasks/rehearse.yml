---
- name: Run each workload briefly
  perflab.mitigations._workloads:
    stage: rehearse
    site: "{{ workloads_site }}"
    workloads: "{{ workloads_list }}"
    found: "{{ workloads_provisioned.found }}"
