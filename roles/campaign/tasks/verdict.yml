---
- name: Fail for this host's error
  ansible.builtin.fail:
    msg: "{{ __campaign_problem }}"
  vars:
    __campaign_problem: "{{ __campaign_ended.problem or campaign_error }}"
  when: __campaign_problem | length > 0

- name: Fail for the campaign as a whole  # noqa: run-once[task]
  ansible.builtin.import_role:
    name: perflab.mitigations.results
    tasks_from: verdict
  # Once one host has failed the play, the others are not to blame.
  when: results_failures is defined and ansible_play_hosts == ansible_play_hosts_all
  run_once: true
