---
- name: Run each workload briefly
  perflab.mitigations._workloads:
    stage: rehearse
    site: "{{ workloads_site }}"
    workloads: "{{ workloads_list }}"
    found: "{{ workloads_provisioned.found }}"
    entry_seconds: "{{ workloads_entry_seconds }}"
    cpus: "{{ workloads_cpus }}"
  register: __workloads_rehearsed

- name: Keep the workloads, now with the length of their runs
  ansible.builtin.set_fact:
    workloads_settled: "{{ __workloads_rehearsed.workloads }}"
