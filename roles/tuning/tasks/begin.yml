---
- name: Check the tuning, as a campaign has already done
  when: campaign_settings is not defined
  block:
    - name: Check the tuning
      ansible.builtin.include_tasks: check.yml

    - name: Refuse tuning that cannot be applied
      ansible.builtin.fail:
        msg: "{{ tuning_problems | join(' ') }}"
      when: tuning_problems | length > 0

    - name: Install the runner
      ansible.builtin.include_role:
        name: perflab.mitigations.runner
      vars:
        runner_dedicated: true
      when: not ansible_check_mode
