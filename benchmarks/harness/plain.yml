---
# Baseline (a): stock modules, in the way of the published studies.
- name: Measure each boot parameter in turn
  hosts: all
  gather_facts: false
  tasks:
    - name: Create a cluster
      ansible.builtin.command:
        cmd: pg_createcluster 15 main
        creates: /etc/postgresql/15/main

    - name: Run the trials
      ansible.builtin.include_tasks: plain_trial.yml
      loop: "{{ parameters }}"
      loop_control:
        loop_var: parameter
        index_var: trial
