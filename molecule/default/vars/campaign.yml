---
scratch: "{{ lookup('ansible.builtin.env', 'SCRATCH') }}"
bench_data_dir: "{{ scratch }}/work"
bench_results: "{{ scratch }}/results"
bench_max_rounds: 3
bench_variants:
  - name: plain
  - name: twin
bench_workloads:
  - {name: reads, tool: pgbench, scale: 1, clients: 1, seconds: 1, warmup_seconds: 0}
