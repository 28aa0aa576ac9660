---
pgbench_workloads: [{}]
