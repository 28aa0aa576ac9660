---
- name: Claim the host once
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
    tasks_from: claim
  when: runner_owner is not defined

- name: Drain the host once
  when: campaign_settings.bench_drain_tasks is not none and __campaign_drained is not defined
  block:
    - name: Run the user's drain tasks
      ansible.builtin.include_tasks: "{{ campaign_settings.bench_drain_tasks }}"

    - name: Remember that
      ansible.builtin.set_fact:
        __campaign_drained: true
