---
- name: Ask for consent
  ansible.builtin.fail:
    msg: "grub_consent: this role reboots the host, which needs your consent; set it, or bench_dedicated_host, to true"
  when: not grub_consent | bool

- name: Read the host
  ansible.builtin.include_role:
    name: perflab.mitigations.host_checks
  vars:
    host_checks_dedicated: true

- name: Refuse a host that is unfit for variants
  ansible.builtin.fail:
    msg: "{{ __grub_problems | join('\n') }}"
  vars:
    __grub_problems: "{{ host_checks_facts | perflab.mitigations.boot_problems(grub_hold_units) }}"
  when: grub_state == 'booted' and __grub_problems | length > 0

- name: Change the boot
  when: not ansible_check_mode
  block:
    - name: Install the runner
      ansible.builtin.include_role:
        name: perflab.mitigations.runner
      vars:
        runner_dedicated: true

    - name: Boot the parameters
      when: grub_state == 'booted'
      block:
        - name: Record the default boot
          ansible.builtin.include_tasks: record.yml

        - name: Enter the variant
          ansible.builtin.include_tasks: enter.yml

    - name: Return to the default boot
      when: grub_state == 'restored'
      block:
        - name: Leave the variant
          ansible.builtin.include_tasks: leave.yml

        - name: Compare the host with its record
          perflab.mitigations._agent:
            call: boot.default_boot.verify
            args: {forget: false}
          register: __grub_verified

        - name: Fail unless they are equal
          ansible.builtin.fail:
            msg: "{{ __grub_verified.value.differences | join('\n') }}"
          when: __grub_verified.value.differences | length > 0
