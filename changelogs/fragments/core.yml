---
major_changes:
  - "``tool: command`` measures your own server and benchmark."
  - The server and its client get CPUs of their own, variants that need no reboot take turns, pgbench is measured on warm
    connections, and a pilot chooses the length of a reader's runs.
  - The roles ``postgresql``, ``pgbench``, ``tpch`` and ``arangobench`` work alone.
breaking_changes:
  - New campaigns are measured differently, so their percentages are not comparable with those of 0.1.0. To follow a cost
    over time, run one new campaign as the reference. ``bench_placement=none`` and ``bench_interleave=false`` bring back
    shared CPUs and one variant after the other. Stored results keep their numbers.
  - A ``process`` variant now mitigates the server alone, and no longer its client.
  - The default ``read_write`` is now ``simple-update`` with ``synchronous_commit`` off. For the old one, give a workload with
    ``mode=tpcb-like``. Finish a campaign of the default workloads or of a study before you upgrade, or start it afresh with
    ``bench_resume=never``.
  - PostgreSQL's ``jit`` is off unless your settings say otherwise.
  - The role ``postgresql`` now leaves an instance running, and sets ``postgresql_instance``. To provide only the binaries,
    set ``postgresql_state=stopped``.
  - The roles ``pgbench``, ``tpch`` and ``arangobench`` now take workloads as you write them, run them and set
    ``NAME_results``. They no longer take a plan's resolved workloads or set ``NAME_provisioned``.
  - Secrets among server settings are no longer stored, so ``bench_plan`` asks for them. Set the same variables again.
security_fixes:
  - Passwords, keys and URIs among server settings no longer reach the plan, the records, the reports or Ansible's output.
    Results of 0.1.0 still hold them in ``plan.json``, so change any that you have shared.
bugfixes:
  - A folder is used or removed only if a mark inside it proves that it is ours. A database in ``pg`` or ``data`` under
    ``bench_data_dir`` is refused and left alone.
  - A database that runs from the work folder is no longer taken for ours, and an exporter's unit no longer for a database.
  - Each workload runs briefly before the first trial, so that a bad script or setting fails before any reboot.
  - Reserved huge pages now cover the server's lock tables, and the server is made to use them.
  - More than a thousand pgbench clients work, as do the default threads on PostgreSQL 9.5.
  - Your ``PGOPTIONS`` and other libpq variables no longer affect the loading of data.
