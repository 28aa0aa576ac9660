---
- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
  vars:
    runner_dedicated: true

- name: Put the switches and sysctls back
  perflab.mitigations._agent: &undo
    call: tuning.tuning.undo
    args:
      remove_data: "{{ tuning_remove_data | bool }}"
  register: __tuning_undone

- name: Release the data filesystem
  when: __tuning_undone.value.mounted | length > 0
  block:
    - name: Unmount it
      ansible.posix.mount:
        path: "{{ __tuning_folder }}"
        state: unmounted
      loop: "{{ __tuning_undone.value.mounted }}"
      loop_control:
        loop_var: __tuning_folder
      # A filesystem that stays mounted is listed as a difference, and must not stop the rest of a restore.
      failed_when: false

    - name: Check it, and wipe it if asked
      perflab.mitigations._agent: *undo
      register: __tuning_released

- name: Keep the differences
  ansible.builtin.set_fact:
    tuning_differences: "{{ (__tuning_released.value | default(__tuning_undone.value)).differences }}"
