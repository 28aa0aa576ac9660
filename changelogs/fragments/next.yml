---
breaking_changes:
  - A campaign now fails the play when a benchmark tool keeps failing in any variant, or when no comparison has a result.
    All reports are still written first. If a job relied on the exit status 0 there, mend or remove the failing variant.
  - A new import reads names that differ only in letter case, width, spacing or a final full stop as one name.
    To keep two such variants or workloads apart, rename one. Stored imports keep their results.
minor_changes:
  - The lab guest reboots more than twice as fast under emulation.
  - The reasons for refusing a host now follow its plan, so that they do not scroll away.
bugfixes:
  - A healthy host is no longer marked as failed because another host in the play was.
