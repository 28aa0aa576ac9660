---
arangobench_workloads: [{}]
