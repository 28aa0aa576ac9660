---
- name: Mount the data filesystem until the next boot
  ansible.posix.mount:
    src: "{{ __tuning_pending.value.mount.src }}"
    path: "{{ __tuning_pending.value.mount.path }}"
    fstype: "{{ __tuning_pending.value.mount.fstype }}"
    opts: "{{ __tuning_pending.value.mount.opts }}"
    state: ephemeral
  when: __tuning_pending.value.mount is mapping
