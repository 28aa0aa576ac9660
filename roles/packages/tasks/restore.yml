---
- name: Undo the campaign's kernels and pins
  ansible.builtin.include_tasks: undo.yml
  vars:
    __packages_alone: false
