---
# An error is kept rather than raised, so that the other hosts go on and all is written. verdict.yml raises it.
- name: Run the campaign
  block:
    - name: Read the host
      ansible.builtin.import_tasks: read.yml

    - name: Undo what an interrupted campaign left behind
      ansible.builtin.include_tasks: recover.yml
      when:
        - host_checks_facts.left_behind
        - campaign_purpose != 'restore' and not campaign_only_showing | bool

    - name: Take over the host to restore it
      ansible.builtin.include_tasks: claim.yml
      when:
        - host_checks_facts.left_behind or campaign_settings.bench_remove_data
        - campaign_purpose == 'restore' and not campaign_only_showing | bool

    - name: Plan
      ansible.builtin.include_tasks: plan.yml
      when: campaign_purpose != 'restore'

    - name: Provision and measure
      ansible.builtin.include_tasks: "{{ __campaign_phase }}"
      loop: [claim.yml, provision.yml, measure.yml]
      loop_control:
        loop_var: __campaign_phase
      when: campaign_purpose != 'restore' and not campaign_only_showing | bool
  rescue:
    - name: Keep the error
      ansible.builtin.import_tasks: keep_error.yml

- name: End the campaign
  ansible.builtin.include_tasks: end.yml
  when: not campaign_only_showing | bool
