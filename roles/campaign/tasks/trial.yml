---
- name: Run the trial that is due
  when: __campaign_visit is mapping
  block:
    - name: Forget the last trial
      ansible.builtin.set_fact:
        __campaign_proved: {}
        __campaign_failure: {}

    - name: Enter the variant
      block:
        - name: Boot it
          ansible.builtin.include_role:
            name: perflab.mitigations.grub
            tasks_from: enter
          vars:
            grub_cmdline: "{{ __campaign_visit.variant.cmdline }}"
            grub_cmdline_remove: "{{ __campaign_visit.variant.cmdline_remove }}"
            grub_boot_files: "{{ __campaign_boot }}"
            grub_marker: "{{ __campaign_visit.marker }}"
          when: __campaign_draft.plan.reboots

        - name: Set its switches, and prove it
          perflab.mitigations.prove:
            results: "{{ campaign_results }}"
            visit: "{{ __campaign_visit }}"
            initramfs_microcode: "{{ __campaign_boot.microcode | default('') }}"
          register: __campaign_proved

        - name: Tune this boot
          ansible.builtin.include_role:
            name: perflab.mitigations.tuning
            tasks_from: enter
          vars:
            tuning_workloads: "{{ __campaign_draft.plan.workloads }}"
          when: __campaign_draft.tuned
      rescue:
        - name: Keep the reason
          ansible.builtin.set_fact:
            __campaign_failure:
              reason: "{{ ansible_failed_result | perflab.mitigations.failure_text }}"
              lost: "{{ ansible_failed_result.unreachable_host | default(false) }}"

    - name: Run the workloads, keep the record and choose the next trial
      perflab.mitigations.trial:
        results: "{{ campaign_results }}"
        visit: "{{ __campaign_visit }}"
        entered: "{{ __campaign_proved.entered | default({}) }}"
        failure: "{{ __campaign_failure }}"
        cpus: "{{ tuning_cpus | default({}) }}"
        reboot_timeout: "{{ campaign_settings.bench_reboot_timeout }}"
        grace_seconds: "{{ campaign_settings.bench_grace_seconds }}"
        power_cycle_command: "{{ bench_power_cycle_command | default('') }}"
      register: __campaign_step
