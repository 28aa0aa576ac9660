---
- name: Publish the results
  when: __campaign_all_ended | map(attribute='stored') is any
  block:
    - name: Write the summary and the reports  # noqa: run-once[task]
      ansible.builtin.import_role:
        name: perflab.mitigations.results
      vars:
        results_dir: "{{ campaign_results }}"
        results_fail_when: "{{ campaign_settings.bench_fail_when | default('', true) }}"
      run_once: true

    - name: Close the campaign on the host, and leave the summary there as a local fact
      perflab.mitigations._publish:
        results: "{{ campaign_results }}"
        ended: "{{ __campaign_ended }}"
        all_ended: "{{ __campaign_all_ended }}"
  rescue:
    - name: Keep the error
      ansible.builtin.import_tasks: keep_error.yml
