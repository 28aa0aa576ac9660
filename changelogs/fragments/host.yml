---
breaking_changes:
  - A playbook that needs hosts now exits with status 1 when the inventory has none.
  - A variant's ``console=`` now replaces only the host's console on the same device, and ``hugepages=`` only the count
    for the same page size. To drop all of the host's, as before, add the bare name to ``cmdline_remove``.
  - Only root can read the local fact ``mitigations.fact``. Gather facts with ``become`` to see it.
  - A host is not restored while a unit in ``bench_hold_units`` that ran before the campaign is down. Enable the unit,
    or start it and run ``restore.yml``.
  - The actions ``boot_entry``, ``claim``, ``ending``, ``reach``, ``reboot``, ``results_folder`` and ``settings`` are
    internal, and no longer go by those names. Use the roles ``grub`` and ``host_checks``, and the playbooks.
  - The variable ``bench_plan`` refuses a plan whose variants hold a password in a kernel parameter. Give the campaign's
    own variables instead.
security_fixes:
  - Passwords and keys on the kernel command line no longer reach plans, records, reports, facts or verbose logs.
    Results that are already stored keep them in ``plan.json`` and ``raw/``; run ``report.yml`` to clear their reports.
bugfixes:
  - A variant whose kernel or initramfs GRUB cannot load now returns to the default boot alone, and so does one whose
    root device dracut cannot find. A host whose GRUB menu has no timeout is refused.
  - A refused reboot, a changed host key and a missing sudo password now fail at once. A host that answers is never
    power-cycled.
  - A task no longer goes on after ``ansible-playbook`` is killed.
  - A damaged file in the results folder no longer blocks ``restore.yml`` or a new campaign, and an unwritable results
    folder is refused before any host is changed.
  - The role ``grub`` now restores the host also after another role ran without consent.
  - A dropped connection while releasing the host, or data that cannot be removed, no longer skips the undrain tasks.
  - A broken template in a ``bench_*`` variable is named with its cause, and blocks ``restore.yml`` only if a restore
    needs that variable.
