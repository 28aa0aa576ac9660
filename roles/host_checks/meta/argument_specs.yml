---
argument_specs:
  main:
    short_description: Read a host, and what stands in the way of booting variants on it
    description:
      - Changes nothing. Sets C(host_checks_facts), whose C(init_problems), C(boot_problems) and C(databases) are empty
        on a host that is fit for variants.
    options:
      host_checks_dedicated:
        description: Whether to look at the bootloader and for other databases. Follows C(bench_dedicated_host).
        type: bool
      host_checks_data_dir:
        description: The work folder. Follows C(bench_data_dir).
        type: str
      host_checks_most_busy_pct:
        description: A host busier than this is watched for a few more seconds. At 100 the load is not read.
        type: float
        default: 100
      host_checks_wait_seconds:
        description: How long to wait for a host that may be rebooting.
        type: int
        default: 60
