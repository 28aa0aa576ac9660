---
- name: Begin
  ansible.builtin.import_tasks: begin.yml

- name: Provide the data filesystem
  when: tuning_data_device | length > 0 and not ansible_check_mode
  block:
    - name: Format the data device
      perflab.mitigations._agent:
        call: tuning.tuning.make_filesystem
        args:
          settings: "{{ __tuning_settings }}"
          folder: "{{ runner_host.data }}"
      register: __tuning_pending

    - name: Mount it
      ansible.builtin.import_tasks: mount.yml
