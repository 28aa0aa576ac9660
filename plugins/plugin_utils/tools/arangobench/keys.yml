---
workload:
  short_description: The keys of a workload whose tool is arangobench
  description: Needs C(bench_arangodb). A run is one call of arangobench, and its value is the elapsed time.
  options:
    engine:
      description: The storage engine. MMFiles needs a version before 3.7.
      type: str
      choices: [rocksdb, mmfiles]
      default: rocksdb
    test_case:
      description:
        - arangobench's test case.
        - C(persistent-index) needs 3.10 or later. Those after it in this list need an earlier version.
      type: str
      choices: [document, crud, crud-append, crud-write-read, edge, import-document, aqlinsert, version,
                persistent-index, hash, skiplist, shapes, shapes-append, random-shapes, aqlv8]
      default: document
    requests:
      description: Operations in one run.
      type: int
      default: 100000
    complexity:
      description: Attributes in a document; for C(import-document), documents in a request. The default is 1.
      type: int
    batch_size:
      description: Operations in one HTTP request, or 0 for no batches. Refused from 3.12.3, which ignores it.
      type: int
      default: 0
    concurrency:
      description: Client threads, each with a connection.
      type: int
      default: 1
    async:
      description: Only wait for each request to be queued. The queue is drained between runs.
      type: bool
      default: false
    warmup:
      description: Run once, uncounted, at the start of each trial.
      type: bool
      default: true
    settings:
      description: Options of arangod, on top of C(bench_arangodb.settings).
      type: dict
      default: {}
