---
argument_specs:
  main:
    short_description: Install the code that runs steps on the host
    description:
      - Sets the fact C(runner_host), which the other roles use.
    options: &options
      runner_data_dir:
        description: The work folder. Follows C(bench_data_dir).
        type: str
      runner_dedicated:
        description: Whether files may be written outside the work folder. Follows C(bench_dedicated_host).
        type: bool
  claim:
    short_description: Install the code, and keep other campaigns off the host
    description:
      - Fails if another campaign is live. Sets the fact C(runner_owner), which signs every later call.
    options: *options
  release:
    short_description: Let other campaigns have the host again
