---
# Nordeus's PostgreSQL study of PTI, IBRS and IBPB, 2018.
x86_only: true
versions: [old_kernel, new_kernel, microcode, firmware]
settings:
  bench_baseline: old_kernel
  bench_placement: none
  bench_runs: 1
  bench_cmdline: [mem=32G]
  bench_workloads:
    - <<: &pgbench
        tool: pgbench
        protocol: simple
        scale: [1000, 9000]
        seconds: 3600
        vacuum_full: true
        drop_caches: true
        prewarm: false
        warmup_seconds: 0
      name: write
      mode: write-only
    - <<: *pgbench
      name: read_write
      mode: tpcb-like
    - <<: *pgbench
      name: read
      mode: select-only
notes:
  - The study's old kernel had no mitigations. The old kernel here brings its own.
  - The study ran PostgreSQL 9.5 on CentOS 7.4. bench_postgresql chooses the version here, and the clients and the
    server's settings follow this host's CPUs and memory.
  - The study's data was on XFS with noatime and nobarrier, which Linux refuses since 4.19. Here it is in the work
    folder, unless bench_tuning.data_device names a device, which gets XFS with noatime.
cases:
  - when: nothing_pinned
    notes:
      - The study pinned microcode_ctl and linux-firmware. Nothing is pinned here, unless bench_study_versions gives
        microcode or firmware.

  - when: independent_switches
    settings:
      bench_variants:
        - {name: old_kernel, old: {kernel: previous}}
        - {name: all_off, runtime: {pti_enabled: "0", ibrs_enabled: "0", ibpb_enabled: "0"}}
        - {name: pti, runtime: {pti_enabled: "1", ibrs_enabled: "0", ibpb_enabled: "0"}}
        - {name: ibrs, runtime: {pti_enabled: "0", ibrs_enabled: "1", ibpb_enabled: "0"}}
        - {name: ibpb, runtime: {pti_enabled: "0", ibrs_enabled: "0", ibpb_enabled: "1"}}
        - {name: all_on, runtime: {pti_enabled: "1", ibrs_enabled: "1", ibpb_enabled: "1"}}

  - when: coupled_switches
    settings:
      bench_variants:
        - {name: old_kernel, old: {kernel: previous}}
        - {name: all_off, runtime: {pti_enabled: "0", retp_enabled: "0", ibrs_enabled: "0"}}
        - {name: pti, runtime: {pti_enabled: "1", retp_enabled: "0", ibrs_enabled: "0"}}
        - {name: ibrs, runtime: {pti_enabled: "0", retp_enabled: "0", ibrs_enabled: "1"}}
        - {name: ibpb, runtime: {pti_enabled: "0", ibrs_enabled: "0", retp_enabled: "1"}}
        - {name: all_on, runtime: {pti_enabled: "1", retp_enabled: "0", ibrs_enabled: "1"}}
    notes:
      - This kernel turns IBPB on with IBRS or retpolines, never alone. So ibrs includes IBPB, and ibpb includes
        retpolines.

  - when: no_switches
    settings:
      bench_variants:
        - {name: old_kernel, old: {kernel: previous}}
        - {name: all_off, cmdline: [nopti, spectre_v2=off]}
        - {name: pti, cmdline: [pti=on, spectre_v2=off]}
        - name: ibrs
          cmdline: [nopti, spectre_v2=ibrs, spectre_v2_user=off]
          expect: {spectre_v2: "Mitigation: IBRS"}
        - {name: ibpb, cmdline: [nopti, spectre_v2=retpoline, spectre_v2_user=on]}
        - {name: all_on, cmdline: [pti=on, spectre_v2=ibrs, spectre_v2_user=on]}
    notes:
      - This kernel lacks Red Hat's debugfs switches, so the nearest boot parameters stand in. IBPB cannot be had alone
        that way, so ibpb includes retpolines and STIBP.

  - when: no_ibrs
    notes:
      - Linux offers no IBRS on this CPU. Expect ibrs to fail its proof, and all_on to use the kernel's own choice or fail.
