---
- name: Report on a results folder, or on imported runs
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write the reports
      ansible.builtin.import_role:
        name: perflab.mitigations.results
      vars:
        results_judge_hosts: false
        results_settings: "{{ query('ansible.builtin.varnames', '^bench_') }}"

    - name: Apply the gate
      ansible.builtin.import_role:
        name: perflab.mitigations.results
        tasks_from: verdict
