---
- name: Begin
  ansible.builtin.import_tasks: begin.yml

- name: Tune this boot
  when: not ansible_check_mode
  block:
    - name: Record the originals, and set huge page mode, governor and turbo
      perflab.mitigations._agent:
        call: tuning.tuning.enter
        args: &request
          settings: "{{ __tuning_settings }}"
          shared_memory_bytes: "{{ tuning_shared_memory_bytes | int }}"
      register: __tuning_pending

    - name: Set sysctls and reserve huge pages
      ansible.posix.sysctl:
        name: "{{ __tuning_sysctl.key }}"
        value: "{{ __tuning_sysctl.value }}"
        sysctl_file: "{{ __tuning_pending.value.sysctl_file }}"
        sysctl_set: true
        reload: false
      loop: "{{ __tuning_pending.value.sysctls | dict2items }}"
      loop_control:
        loop_var: __tuning_sysctl

    - name: Mount the data
      ansible.builtin.import_tasks: mount.yml

    - name: Read the tuning back
      perflab.mitigations._agent:
        call: tuning.tuning.confirm
        args: *request
      register: __tuning_confirmed

    - name: Keep the CPU sets
      ansible.builtin.set_fact:
        tuning_cpus: "{{ __tuning_confirmed.value }}"
