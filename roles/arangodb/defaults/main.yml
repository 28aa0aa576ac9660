---
arangodb_port: 18529
arangodb_engine: rocksdb
arangodb_settings: {}
arangodb_state: stopped
