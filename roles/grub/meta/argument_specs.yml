---
argument_specs:
  main:
    short_description: Boot kernel parameters once, and leave the default entry alone
    description:
      - Records the default boot, writes one entry into C(custom.cfg), chooses it for the next boot, reboots and checks
        the command line. The same request again changes nothing. Any later reboot returns to the default.
    options:
      grub_state:
        description: C(restored) returns to the default boot, and fails unless the host then equals its record.
        type: str
        choices: [booted, restored]
        default: booted
      grub_cmdline:
        description: Kernel parameters. Each replaces the host's own of the same name.
        type: raw
        default: []
      grub_cmdline_remove:
        description: Parameters of the host to drop.
        type: raw
        default: []
      grub_hold_units:
        description: Systemd units to boot masked. Follows C(bench_hold_units).
        type: list
        elements: str
      grub_consent:
        description: Consent to reboot. Follows C(bench_dedicated_host).
        type: bool
      grub_deadline_seconds:
        description: The host returns to its default boot by itself after this long.
        type: int
        default: 3600
      grub_reboot_timeout:
        description: Seconds that one reboot may take. Follows C(bench_reboot_timeout).
        type: int
      grub_power_cycle_command:
        description: Shell text for the controller to run when the host stays away. Follows C(bench_power_cycle_command).
        type: str
