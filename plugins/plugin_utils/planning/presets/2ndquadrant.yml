---
# "PostgreSQL Meltdown Benchmarks", 2018.
x86_only: true
versions: [new_kernel]
settings:
  bench_baseline: noretpoline_nopti_nopcid
  bench_runs: 1
  bench_variants:
    - {name: noretpoline_nopti_nopcid, cmdline: [spectre_v2=off, nopti, nopcid]}
    - {name: noretpoline_pti_nopcid, cmdline: [spectre_v2=off, pti=on, nopcid]}
    - {name: noretpoline_pti_pcid, cmdline: [spectre_v2=off, pti=on]}
    - {name: retpoline_nopti_nopcid, cmdline: [spectre_v2=retpoline, nopti, nopcid]}
    - {name: retpoline_pti_nopcid, cmdline: [spectre_v2=retpoline, pti=on, nopcid]}
    - {name: retpoline_pti_pcid, cmdline: [spectre_v2=retpoline, pti=on]}
  bench_workloads:
    - <<: &pgbench {tool: pgbench, protocol: simple, scale: [100, 1000, 10000], clients: 16, threads: 16}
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
notes:
  - The study built Linux 4.15.3 with and without retpolines. Here one kernel boots with spectre_v2=retpoline or off,
    which also switches the other Spectre v2 mitigations.
  - The study's scales fitted shared_buffers, fitted memory and exceeded it on a 64 GB host. Server settings here are
    tuned for this host.
  - The study ran dbt-3. These 22 queries and their data are derived from TPC-H.
cases:
  - when: no_pcid
    notes:
      - This CPU shows no PCID, so the pcid and nopcid variants may not differ.
