---
argument_specs:
  main:
    short_description: Install the code that runs steps on the host
    description:
      - Sets the fact C(runner_host), which the actions C(agent) and C(steps) use.
    options:
      runner_data_dir:
        description: The work folder. Follows C(bench_data_dir).
        type: str
      runner_dedicated:
        description: Whether files may be written outside the work folder. Follows C(bench_dedicated_host).
        type: bool
