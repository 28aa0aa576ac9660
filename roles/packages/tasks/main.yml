---
- name: Pin the packages
  ansible.builtin.include_tasks: pin.yml
  when: packages_state == 'pinned' and packages_pins | length > 0

- name: Put the original packages back
  when: packages_state == 'restored' and not ansible_check_mode
  block:
    - name: Undo the pins
      ansible.builtin.include_tasks: undo.yml
      vars:
        __packages_alone: true

    - name: Fail unless the host equals its record
      ansible.builtin.fail:
        msg: "{{ packages_differences | join(' ') }}"
      when: packages_differences | length > 0
