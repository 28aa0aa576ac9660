---
- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
  vars:
    runner_dedicated: true

- name: Look for a record of changed packages
  perflab.mitigations._agent:
    call: packages.changes.has_record
    args:
      alone: "{{ __packages_alone }}"
  register: __packages_recorded

- name: Start with no differences
  ansible.builtin.set_fact:
    packages_differences: []

- name: Undo the recorded changes
  when: __packages_recorded.value
  block:
    - name: Put back what the record lists, and compare
      perflab.mitigations._steps:
        steps:
          - name: restore
            call: packages.changes.restore
            args:
              alone: "{{ __packages_alone }}"
            timeout: 7200
      register: __packages_restored

    - name: Keep the differences
      ansible.builtin.set_fact:
        packages_differences: "{{ __packages_restored.steps[0].output | from_json }}"
