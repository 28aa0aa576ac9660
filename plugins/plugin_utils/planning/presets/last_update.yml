---
# Did the last update slow us down, and was it the kernel or the microcode?
any_workloads: true  # the user's own replace those below
versions: [old_kernel, new_kernel, old_microcode]
settings:
  bench_baseline: before
  bench_workloads:
    - {name: read_only, tool: pgbench, mode: select-only, seconds: 20}
    - {name: read_write, tool: pgbench, mode: simple-update, seconds: 20, settings: {synchronous_commit: "off"}}
notes: []
cases:
  - when: microcode_compared
    settings:
      bench_variants:
        - {name: before, old: {kernel: previous_or_current, microcode: previous_or_current}}
        - {name: old_kernel, old: {kernel: previous_or_current}}
        - {name: old_microcode, old: {microcode: previous_or_current}}
        - {name: today}
      bench_comparisons:
        - {variant: today, baseline: before}
        - {variant: today, baseline: old_kernel}
        - {variant: today, baseline: old_microcode}
    notes:
      - Against before, today shows the whole cost. Against old_kernel it shows the kernel's part, and against
        old_microcode the microcode's.
      - Each package goes back to its own previous version, which may date from different updates.

  - when: microcode_not_compared
    settings:
      bench_variants:
        - {name: before, old: {kernel: previous}}
        - {name: today}
    notes:
      - Only the kernel is compared, because this host loads no microcode from a package (no guest does), or because
        bench_study_versions.old_microcode is none.
