---
- name: Provide the instance, unless this is a dry run
  when: not ansible_check_mode
  block:
    - name: Start or stop the private instance
      ansible.builtin.include_role:
        name: perflab.mitigations.workloads
        tasks_from: instance
      vars:
        workloads_server: postgresql
        workloads_state: "{{ postgresql_state }}"
        workloads_data_dir: "{{ postgresql_data_dir }}"
        workloads_dedicated: "{{ postgresql_dedicated }}"

    - name: Say how to reach it
      ansible.builtin.set_fact:
        postgresql_instance: "{{ workloads_instance }}"
