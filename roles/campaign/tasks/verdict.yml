---
- name: Fail for this host's error
  ansible.builtin.fail:
    msg: "{{ __campaign_ended.problem | default(campaign_error, true) }}"
  when: __campaign_ended.problem | default(campaign_error, true) | length > 0

- name: Fail for the campaign as a whole  # noqa: run-once[task]
  ansible.builtin.import_role:
    name: perflab.mitigations.results
    tasks_from: verdict
  when: results_failures is defined
  run_once: true
