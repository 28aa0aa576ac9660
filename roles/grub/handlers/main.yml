---
- name: Reboot into the variant
  perflab.mitigations._reboot:
    boot_id: "{{ __grub_staged.boot_id }}"
    staged: "{{ __grub_staged }}"
    reboot_timeout: "{{ __grub_limits.reboot_timeout }}"
    grace_seconds: "{{ __grub_limits.grace_seconds }}"
    power_cycle_command: "{{ grub_power_cycle_command }}"
