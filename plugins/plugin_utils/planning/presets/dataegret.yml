---
# "PostgreSQL Performance Meltdown?", 2018.
x86_only: true
versions: [old_kernel, new_kernel]
settings:
  bench_baseline: old_kernel
  bench_placement: none
  bench_runs: 1
  bench_variants:
    - {name: old_kernel, old: {kernel: previous}}
    - {name: pti_pcid, cmdline: [pti=on]}
    - {name: pti_nopcid, cmdline: [pti=on, nopcid]}
    - {name: nopti_pcid, cmdline: [nopti]}
    - {name: nopti_nopcid, cmdline: [nopti, nopcid]}
  bench_workloads:
    - name: read_only
      tool: pgbench
      mode: select-only
      protocol: prepared
      statement_latencies: true
      prewarm: true
      scale: 1700
      clients: 12
      threads: 4
      seconds: 900
      warmup_seconds: 0
      settings:
        shared_buffers: [1GB, 8GB, 28GB]
        bgwriter_delay: 10ms
        bgwriter_lru_maxpages: 1000
        bgwriter_lru_multiplier: 10
        checkpoint_timeout: 1h
        checkpoint_completion_target: 0.9
        max_wal_size: 8GB
        min_wal_size: 2GB
        log_checkpoints: "on"
        log_lock_waits: "on"
        log_temp_files: 0
notes:
  - The study's old kernel had no mitigations. The old kernel here brings its own, probably PTI too.
  - The study ran PostgreSQL 10.1 on CentOS 7.3 with 32 GB. bench_postgresql chooses the version here, and the
    server settings that the study left at their defaults are tuned for this host.
  - The study advises huge pages for large buffers. They are used only if bench_tuning asks for them.
cases:
  - when: no_pcid
    notes:
      - This CPU shows no PCID, so the pcid and nopcid variants may not differ.
