---
bench_cmdline: [mem=1536M]
bench_variants:
  - name: default
  - name: nopti
    cmdline: [nopti, nopcid]
  - name: unmitigated
    cmdline: [mitigations=off]
bench_workloads:
  - name: read_only
    tool: pgbench
    mode: select-only
    scale: 1
    clients: 1
    seconds: 5
    warmup_seconds: 6
