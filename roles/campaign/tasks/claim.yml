---
- name: Claim the host once
  when: runner_owner is not defined
  block:
    - name: Install the runner
      ansible.builtin.include_role:
        name: perflab.mitigations.runner

    - name: Make sure that no other campaign is live
      perflab.mitigations._lease:
      register: __campaign_claimed

    - name: Sign all later calls  # noqa: var-naming[no-role-prefix]
      ansible.builtin.set_fact:
        runner_owner: "{{ __campaign_claimed.owner }}"

- name: Drain the host once
  when: campaign_settings.bench_drain_tasks is not none and __campaign_drained is not defined
  block:
    - name: Run the user's drain tasks
      ansible.builtin.include_tasks: "{{ campaign_settings.bench_drain_tasks }}"

    - name: Remember that
      ansible.builtin.set_fact:
        __campaign_drained: true
