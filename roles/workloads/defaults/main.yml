---
workloads_list: []
workloads_tool: ""
workloads_server: ""
workloads_given: []
workloads_options: {}
workloads_state: started
workloads_data_dir: "{{ bench_data_dir | default('', true) }}"
workloads_dedicated: "{{ bench_dedicated_host | default(false) }}"
workloads_entry_seconds: 0
workloads_cpus: {}
