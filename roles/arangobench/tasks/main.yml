---
- name: Measure, unless this is a dry run
  when: not ansible_check_mode
  block:
    - name: Run the workloads
      ansible.builtin.include_role:
        name: perflab.mitigations.workloads
        tasks_from: measure
      vars:
        workloads_tool: arangobench
        workloads_given: "{{ arangobench_workloads }}"

    - name: Register the results
      ansible.builtin.set_fact:
        arangobench_results: "{{ workloads_results }}"
