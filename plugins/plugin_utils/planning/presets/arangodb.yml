---
# "Performance Impact of Meltdown and Spectre V1 Patches on ArangoDB", 2018.
versions: [old_kernel, new_kernel]
settings:
  bench_baseline: old_kernel
  bench_placement: none
  bench_runs: 20
  bench_variants:
    - {name: old_kernel, old: {kernel: previous}}
    - {name: new_kernel}
  bench_workloads:
    - <<: &document
        tool: arangobench
        engine: [mmfiles, rocksdb]
        test_case: document
        requests: 500000
        complexity: 10
        warmup: false
      name: threads1
      concurrency: 1
    - {<<: *document, name: threads2, concurrency: 2}
    - {<<: *document, name: threads8, concurrency: 8}
    - {<<: *document, name: threads1_batch2, concurrency: 1, batch_size: 2}
    - {<<: *document, name: threads1_batch4, concurrency: 1, batch_size: 4}
    - {<<: *document, name: threads1_batch128, concurrency: 1, batch_size: 128}
    - {<<: *document, name: threads8_batch4, concurrency: 8, batch_size: 4}
    - {<<: *document, name: threads8_batch128, concurrency: 8, batch_size: 128}
    - {<<: *document, name: threads1_async, concurrency: 1, async: true}
    - {<<: *document, name: threads8_async, concurrency: 8, async: true}
notes:
  - The study's ten cases cannot be recovered. These ten vary the same three things, which are batch size, concurrency
    and async.
  - The study compared Linux 4.13.0-31 with -32. The old kernel here brings its own mitigations.
  - The study ran ArangoDB 3.3.2. bench_arangodb chooses the version here, and the server's caches are tuned for
    this host.
cases:
  - when: no_mmfiles
    in_each_workload: {engine: rocksdb}
    notes:
      - This ArangoDB has no MMFiles, the engine on which the study found its losses. Only RocksDB is measured.

  - when: no_batches
    drop_workloads_with: batch_size
    notes:
      - This arangobench ignores the batch size, so the five cases with batches are left out.
