---
argument_specs:
  main:
    short_description: Make and mount the data filesystem
    description:
      - Formats C(tuning_data_device) if it is empty, and mounts it on the folder C(data) in the work folder until the
        next boot. The entry point C(enter) applies the rest.
    options: &options
      tuning_sysctls: &sysctls
        description: Sysctl names and their values.
        type: dict
      tuning_huge_pages: &huge_pages
        description: Reserve enough huge pages for the server's shared memory, most of which is C(shared_buffers).
        type: bool
      tuning_transparent_huge_pages: &transparent_huge_pages
        description: The mode of transparent huge pages.
        type: str
        choices: [always, madvise, never, unchanged]
      tuning_governor: &governor
        description: The frequency governor of every CPU, such as C(performance).
        type: str
      tuning_turbo:
        description: Whether CPUs may run above their base frequency, as C(true), C(false) or C(unchanged).
        type: raw
        choices: [true, false, unchanged]
      tuning_server_cpus: &server_cpus
        description: The CPUs for the database server, such as C(0-7,16-23). Those that are offline are left out.
        type: str
      tuning_client_cpus: &client_cpus
        description: The CPUs for the benchmark client, in the same form.
        type: str
      tuning_data_device: &data_device
        description: An empty block device to format for the data. One that holds anything is refused.
        type: str
      tuning_filesystem: &filesystem
        description: The data device's filesystem.
        type: str
        choices: [xfs, ext4]
      tuning_mount_options: &mount_options
        description: The data device's mount options. C(nobarrier) is left out, with a note, where XFS refuses it.
        type: list
        elements: str
      tuning_shared_memory_bytes:
        description: What the huge pages must hold, outside a campaign.
        type: int
  check:
    short_description: Check that the host can be tuned as asked
    description:
      - Changes nothing. Sets C(tuning_problems), C(tuning_notes) and C(tuning_free_bytes), and all three as C(tuning_findings).
    options: *options
  enter:
    short_description: Apply the tuning to this boot, and read it back
    description:
      - Records each original on the host first. Sets C(tuning_cpus), the CPUs for C(server) and C(client).
    options: *options
  restore:
    short_description: Undo the tuning and unmount the data
    description:
      - Sets C(tuning_differences), which lists what still differs from the record.
    options:
      tuning_remove_data:
        description: Also wipe the filesystems that this role made, and no other.
        type: bool
        default: false
  campaign:
    short_description: The keys of bench_tuning
    description:
      - Applied alike in every trial, for that boot only. Needs C(bench_dedicated_host).
    options:
      sysctls: *sysctls
      huge_pages: *huge_pages
      transparent_huge_pages: *transparent_huge_pages
      governor: *governor
      turbo:
        description: Whether CPUs may run above their base frequency. Left alone unless given.
        type: bool
      server_cpus: *server_cpus
      client_cpus: *client_cpus
      data_device: *data_device
      filesystem:
        <<: *filesystem
        default: xfs
      mount_options:
        <<: *mount_options
        default: [noatime]
