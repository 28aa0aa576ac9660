---
argument_specs:
  main:
    short_description: Unpack a pinned ArangoDB, and run a private instance of it
    description:
      - Unpacks the package into the work folder. No package is installed, and no service or default instance appears.
      - Sets the fact C(arangodb_instance), with its C(port), C(version) and C(password_file).
    options:
      arangodb_file:
        description: ArangoDB's server package (C(.deb), C(.rpm) or C(.tar.gz)), on the controller.
        type: path
      arangodb_url:
        description: Where the host downloads that package, in place of a file.
        type: str
      arangodb_sha256:
        description: The package's SHA-256. Required.
        type: str
      arangodb_version:
        description: The version in the package, such as 3.11.14. The default is the one in its name.
        type: str
      arangodb_port:
        description: The instance's port, on 127.0.0.1.
        type: int
        default: 18529
      arangodb_engine:
        description: The storage engine. MMFiles needs a version before 3.7.
        type: str
        choices: [rocksdb, mmfiles]
        default: rocksdb
      arangodb_settings:
        description: Options of arangod on top of the tuned ones, by their full names, such as C(rocksdb.block-cache-size).
        type: dict
        default: {}
      arangodb_state:
        description: Whether the instance runs. B(A start from a stop empties its database.) Other settings restart it on the same data.
        type: str
        choices: [started, stopped]
        default: stopped
