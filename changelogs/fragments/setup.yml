---
breaking_changes:
  - arangobench workloads whose requests could collide are refused at planning. These are the test cases that make their
    own keys, with several threads and more than about 10,000 requests, and those that read what they inserted, with
    ``async``. Use one thread, leave ``async`` out, or use the test case ``document``.
  - The study presets no longer warm up where their studies did not, and ``2ndquadrant`` uses its study's
    ``shared_buffers``, checkpoints, ``work_mem`` and serial query plans, which need PostgreSQL 9.6 or later.
    Do not compare their results with those of earlier releases.
  - The ``read_write`` workload of ``last_update`` is ``simple-update`` with ``synchronous_commit`` off, like the default
    one. For the former workload, give ``mode`` as ``tpcb-like`` in your own ``bench_workloads``.
bugfixes:
  - "``bench_postgresql.source: pgdg`` no longer enables the repository or disables EL8's ``postgresql`` module.
    On a host where an earlier release did, remove ``/etc/apt/sources.list.d/pgdg.*`` or the package
    ``pgdg-redhat-repo``, and run ``dnf module reset postgresql``, unless you want them."
  - The ``previous`` kernel is always of the running kernel's flavour, also for ``+debug``, ``+rt``, ``+64k`` and UEK.
  - Restoring leaves the files that others added to an unpacked kernel's folders, and gives back a folder of modules
    that was set aside even if that kernel was installed in the meantime.
  - Undoing the pins of the role ``packages`` no longer deletes the kernels and microcode of an unfinished campaign.
  - A package that a pin added is removed and no longer purged, so its settings and data stay.
  - A data device that has since been given a partition table is neither formatted nor wiped.
  - The lab refuses a guest's folder that it did not make, instead of deleting it.
