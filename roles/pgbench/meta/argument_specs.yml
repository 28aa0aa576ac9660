---
argument_specs:
  main:
    short_description: Run pgbench once on a private PostgreSQL instance, and register the result
    description:
      - The server has the settings of the instance that the role C(postgresql) has started, or else those of that role's variables.
      - Sets the fact C(pgbench_results). Under each workload's name it has the C(value), its C(unit), and C(details).
    options:
      pgbench_workloads:
        description: Workloads with the keys that C(bench_workloads) takes for this tool. A single one needs no C(name), which is then C(pgbench).
        type: list
        elements: dict
        default: [{}]
