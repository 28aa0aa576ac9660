---
campaign:
  short_description: The keys of bench_arangodb
  description: Only workloads whose tool is arangobench need them.
  options:
    file:
      description: ArangoDB's server package (C(.deb), C(.rpm) or C(.tar.gz)), on the controller.
      type: path
    url:
      description: Where the host downloads that package, in place of a file.
      type: str
    sha256:
      description: The package's SHA-256. Required.
      type: str
    version:
      description: The version in the package, such as 3.11.14. The default is the one in its name.
      type: str
    port:
      description: The instance's port, on 127.0.0.1.
      type: int
      default: 18529
    settings:
      description: Options of arangod on top of the tuned ones, by their full names, such as C(rocksdb.block-cache-size).
      type: dict
      default: {}
