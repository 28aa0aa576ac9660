---
- name: Publish the results
  when: __campaign_endings | selectattr('stored', 'defined') | selectattr('stored') | list | length > 0
  vars:
    __campaign_endings: "{{ ansible_play_hosts | map('extract', hostvars) | map(attribute='__campaign_ended', default={}) | list }}"
  block:
    - name: Write the summary and the reports  # noqa: run-once[task]
      ansible.builtin.import_role:
        name: perflab.mitigations.results
      vars:
        results_dir: "{{ campaign_results }}"
        results_fail_when: "{{ campaign_settings.bench_fail_when | default('', true) }}"
      run_once: true

    - name: Leave the summary on a dedicated host, as a local fact
      perflab.mitigations.agent:
        call: system.files.write
        args:
          path: /etc/ansible/facts.d/mitigations.fact
          text: "{{ lookup('ansible.builtin.file', campaign_results ~ '/summary.json') | string }}"
      changed_when: true
      when: campaign_differences is defined and campaign_settings.bench_dedicated_host

    # Until now, a command that has lost its results folder would still find the campaign on the host.
    - name: Close the campaign on the host
      perflab.mitigations.agent:
        call: agent.archive.close_campaign
      when:
        - campaign_differences is defined and __campaign_step is defined
        - __campaign_endings | selectattr('unfinished') | list | length == 0
  rescue:
    - name: Keep the error
      ansible.builtin.import_tasks: keep_error.yml
