---
# "PostgreSQL Meltdown Benchmarks", 2018.
x86_only: true
versions: [new_kernel]
settings:
  bench_baseline: noretpoline_nopti_nopcid
  bench_placement: none
  bench_runs: 1
  bench_variants:
    - {name: noretpoline_nopti_nopcid, cmdline: [spectre_v2=off, nopti, nopcid]}
    - {name: noretpoline_pti_nopcid, cmdline: [spectre_v2=off, pti=on, nopcid]}
    - {name: noretpoline_pti_pcid, cmdline: [spectre_v2=off, pti=on]}
    - {name: retpoline_nopti_nopcid, cmdline: [spectre_v2=retpoline, nopti, nopcid]}
    - {name: retpoline_pti_nopcid, cmdline: [spectre_v2=retpoline, pti=on, nopcid]}
    - {name: retpoline_pti_pcid, cmdline: [spectre_v2=retpoline, pti=on]}
  bench_workloads:
    - <<: &pgbench
        tool: pgbench
        protocol: simple
        scale: [100, 1000, 10000]
        clients: 16
        threads: 16
        warmup_seconds: 0
        # Worked out from the checkpoints in the study's server logs.
        settings: {shared_buffers: 4GB, checkpoint_timeout: 15min, checkpoint_completion_target: 0.9, max_wal_size: 32GB}
      name: read_only
      mode: select-only
      seconds: 1800
    - <<: *pgbench
      name: read_write
      mode: simple-update
      seconds: 3600
    - name: queries
      tool: tpch
      scale: [10, 50]
      timeout_seconds: 1800
      settings: {shared_buffers: 4GB, work_mem: 128MB, max_parallel_workers_per_gather: 0}
notes:
  - The study built Linux 4.15.3 with and without retpolines. Here one kernel boots with spectre_v2=retpoline or off,
    which also switches the other Spectre v2 mitigations.
  - The study's scales fitted shared_buffers, fitted memory and exceeded it on a 64 GB host. Its buffers, checkpoints
    and query settings are used here. Other server settings are tuned for this host.
  - The study ran pgbench right after loading the data. Here data that fits in memory is read into it first.
  - The study ran dbt-3, each query five times in a row. These 22 queries and their data are derived from TPC-H, and
    the suite runs once uncounted and once counted.
cases:
  - when: no_pcid
    notes:
      - This CPU shows no PCID, so the pcid and nopcid variants may not differ.
