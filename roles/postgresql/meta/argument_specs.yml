---
argument_specs:
  main:
    short_description: Run a private PostgreSQL instance that is tuned for the host
    description:
      - Finds or installs PostgreSQL, and starts an instance that listens on a socket in the work folder.
      - Sets the fact C(postgresql_instance), with its C(socket), C(port), C(user), C(database), C(version) and C(bin_dir).
    options:
      postgresql_state:
        description: Whether the instance runs. Its data is kept when it stops, and when other settings restart it.
        type: str
        choices: [started, stopped]
        default: started
      postgresql_settings:
        description: Server settings, on top of the tuned ones and I(postgresql_config_file).
        type: dict
        default: {}
      postgresql_config_file:
        description: See C(bench_postgresql.config_file).
        type: str
      postgresql_bin_dir:
        description: See C(bench_postgresql.bin_dir).
        type: str
      postgresql_version:
        description: See C(bench_postgresql.version).
        type: str
      postgresql_source:
        description: See C(bench_postgresql.source).
        type: str
        choices: [distribution, pgdg]
      postgresql_repository:
        description: See C(bench_postgresql.repository).
        type: str
      postgresql_repository_key:
        description: See C(bench_postgresql.repository_key).
        type: str
      postgresql_data_dir:
        description: The work folder on the host. The default is C(bench_data_dir).
        type: str
      postgresql_dedicated:
        description: Consent to install packages. The default is C(bench_dedicated_host).
        type: bool
