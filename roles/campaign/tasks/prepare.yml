---
- name: Check the campaign's variables
  perflab.mitigations._settings:
    purpose: "{{ campaign_purpose }}"
  register: __campaign_checked

- name: Choose the results folder  # noqa: run-once[task]
  perflab.mitigations._begin:
    given: "{{ __campaign_checked.settings.bench_results | default('', true) }}"
    resume: "{{ __campaign_checked.settings.bench_resume == 'auto' }}"
  register: __campaign_folder
  run_once: true

- name: Keep both
  ansible.builtin.set_fact:
    campaign_settings: "{{ __campaign_checked.settings }}"
    campaign_results: "{{ __campaign_folder.path }}"
    campaign_error: ""
