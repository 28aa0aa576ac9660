---
- name: Bring the package files
  ansible.builtin.include_tasks: sources.yml
  vars:
    __packages_alone: false

- name: Install the pins, and make each variant's kernel and microcode bootable
  perflab.mitigations._steps:
    steps:
      - name: prepare
        call: packages.changes.prepare
        args:
          variants: "{{ packages_variants }}"
          pins: "{{ packages_pins }}"
        timeout: 7200
  register: __packages_prepared
  changed_when: __packages_prepared is failed or (__packages_prepared.steps[0].output | from_json).changed

- name: Keep each variant's boot files
  ansible.builtin.set_fact:
    packages_boot: "{{ (__packages_prepared.steps[0].output | from_json).boot }}"
