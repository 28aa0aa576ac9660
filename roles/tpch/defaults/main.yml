---
tpch_workloads: [{}]
