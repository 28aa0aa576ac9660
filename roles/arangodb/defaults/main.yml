---
arangodb_file: "{{ campaign_settings.bench_arangodb.file | default('', true) }}"
arangodb_url: "{{ campaign_settings.bench_arangodb.url | default('', true) }}"
arangodb_sha256: "{{ campaign_settings.bench_arangodb.sha256 | default('', true) }}"
arangodb_version: "{{ campaign_settings.bench_arangodb.version | default('', true) }}"
arangodb_port: "{{ campaign_settings.bench_arangodb.port | default(18529) }}"
arangodb_engine: rocksdb
arangodb_settings: {}
arangodb_state: stopped
