---
ansible_connection: local
ansible_python_interpreter: "{{ ansible_playbook_python }}"

# The controller shares this machine, and so may a desktop. Disturbed trials are still flagged.
bench_max_busy_pct: 100
bench_runs: 1
bench_max_rounds: 14
bench_variants:
  - name: plain
  - name: indirect_branch
    process: {indirect_branch: true}
  - name: store_bypass
    process: {store_bypass: true}
bench_workloads:
  - name: read_only
    tool: pgbench
    mode: select-only
    scale: 10
    seconds: 2
