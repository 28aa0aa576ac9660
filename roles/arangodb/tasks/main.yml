---
- name: Provide the instance, unless this is a dry run
  when: not ansible_check_mode
  block:
    - name: Start or stop the private instance
      ansible.builtin.include_role:
        name: perflab.mitigations.workloads
        tasks_from: instance
      vars:
        workloads_server: arangodb
        workloads_state: "{{ arangodb_state }}"
        workloads_options:
          engine: "{{ arangodb_engine }}"

    - name: Say how to reach it
      ansible.builtin.set_fact:
        arangodb_instance: "{{ workloads_instance }}"
