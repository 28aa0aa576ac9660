---
- name: Install the runner
  ansible.builtin.import_tasks: main.yml

- name: Make sure that no other campaign is live
  perflab.mitigations._lease:
    state: claimed
  register: __runner_claimed

- name: Sign all later calls
  ansible.builtin.set_fact:
    runner_owner: "{{ __runner_claimed.owner }}"
