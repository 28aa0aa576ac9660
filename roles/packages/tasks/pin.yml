---
- name: Check the pins
  perflab.mitigations.packages_info:
    pins: "{{ packages_pins }}"
    pins_name: packages_pins
  register: __packages_checked

- name: Refuse pins that cannot be made
  ansible.builtin.fail:
    msg: "{{ __packages_checked.resolved.problems | join(' ') }}"
  when: __packages_checked.resolved.problems | length > 0

- name: Make the pins
  when: not ansible_check_mode
  block:
    - name: Bring the package files
      ansible.builtin.include_tasks: sources.yml
      vars:
        __packages_alone: true

    - name: Save the originals, then install and hold the pins
      perflab.mitigations._steps:
        steps:
          - name: pin
            call: packages.changes.pin
            args:
              pins: "{{ packages_pins }}"
            timeout: 7200
      register: __packages_pinned
      changed_when: __packages_pinned is failed or (__packages_pinned.steps[0].output | from_json).changed
