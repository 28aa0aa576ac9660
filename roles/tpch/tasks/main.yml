---
- name: Measure, unless this is a dry run
  when: not ansible_check_mode
  block:
    - name: Run the workloads
      ansible.builtin.include_role:
        name: perflab.mitigations.workloads
        tasks_from: measure
      vars:
        workloads_tool: tpch
        workloads_given: "{{ tpch_workloads }}"
        workloads_data_dir: "{{ postgresql_data_dir | default(bench_data_dir) | default('', true) }}"
        workloads_dedicated: "{{ postgresql_dedicated | default(bench_dedicated_host) | default(false) }}"

    - name: Register the results
      ansible.builtin.set_fact:
        tpch_results: "{{ workloads_results }}"
