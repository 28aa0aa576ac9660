---
ancestor: null
releases:
  0.1.0:
    changes:
      release_summary: The first release. It measures kernels, boot parameters, microcode
        and runtime switches with pgbench, queries derived from TPC-H and arangobench,
        and reports each cost with an interval.
    fragments:
      - first.yml
    release_date: '2027-01-01'
