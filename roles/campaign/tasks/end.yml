---
- name: Bring the host back
  when: runner_owner is defined
  block:
    - name: Restore the host
      ansible.builtin.include_tasks: restore.yml

    - name: Keep the differences from its record
      ansible.builtin.set_fact:
        campaign_differences: >-
          {{ __campaign_verified.value.differences + tuning_differences | default([]) + packages_differences | default([]) }}

    - name: Remove the data
      perflab.mitigations.agent:
        call: system.places.remove_data
        args:
          data: "{{ runner_host.data }}"
      when: campaign_settings.bench_remove_data

    - name: Release the host
      perflab.mitigations.agent:
        call: agent.lease.release

    - name: Stop signing calls  # noqa: var-naming[no-role-prefix]
      ansible.builtin.set_fact:
        runner_owner: {}

    - name: Run the user's undrain tasks
      ansible.builtin.include_tasks: "{{ campaign_settings.bench_undrain_tasks }}"
      when: campaign_settings.bench_undrain_tasks is not none and __campaign_restored | bool
  rescue:
    - name: Keep the error
      ansible.builtin.import_tasks: keep_error.yml

- name: Store how the campaign ended
  perflab.mitigations._end:
    results: "{{ campaign_results }}"
    purpose: "{{ campaign_purpose }}"
    claimed: "{{ runner_owner is defined }}"
    facts: "{{ host_checks_facts | default({}) }}"
    differences: "{{ campaign_differences | default(omit) }}"
    error: "{{ campaign_error }}"
    measured: "{{ __campaign_step is defined }}"
  register: __campaign_ended
