---
arangobench_workloads: []
