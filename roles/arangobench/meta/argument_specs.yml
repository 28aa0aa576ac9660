---
argument_specs:
  main:
    short_description: Run arangobench once on a private ArangoDB instance, and register the result
    description:
      - The server has the settings of the instance that the role C(arangodb) has started, or else those of that role's variables.
      - Sets the fact C(arangobench_results). Under each workload's name it has the C(value), its C(unit), and C(details).
    options:
      arangobench_workloads:
        description: Workloads with the keys that C(bench_workloads) takes for this tool. A single one needs no C(name), which is then C(arangobench).
        type: list
        elements: dict
        default: [{}]
