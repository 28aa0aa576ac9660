---
- name: Record the default boot
  ansible.builtin.include_role:
    name: perflab.mitigations.grub
    tasks_from: record
  vars:
    grub_deadline_seconds: "{{ campaign_settings.bench_grace_seconds }}"
    grub_reboots: "{{ __campaign_draft.plan.reboots }}"
  when: __campaign_draft.guarded

- name: Provide the data filesystem
  ansible.builtin.include_role:
    name: perflab.mitigations.tuning
  when: __campaign_draft.tuned

- name: Provision each tool
  ansible.builtin.include_tasks: tool.yml
  loop: "{{ __campaign_draft.tools | list }}"
  loop_control:
    loop_var: __campaign_tool
  vars:
    __campaign_tool_tasks: main

- name: Prepare the kernels and microcode
  ansible.builtin.include_role:
    name: perflab.mitigations.packages
    tasks_from: prepare
  vars:
    packages_variants: "{{ __campaign_cleared.plan.variants }}"
    packages_pins: "{{ campaign_settings.bench_packages | default({}, true) }}"
  when: __campaign_draft.needs_packages
