---
__arangodb_variables:
  file: "{{ arangodb_file }}"
  url: "{{ arangodb_url }}"
  sha256: "{{ arangodb_sha256 }}"
  version: "{{ arangodb_version }}"
  port: "{{ arangodb_port }}"
  engine: "{{ arangodb_engine }}"
  settings: "{{ arangodb_settings }}"
__arangodb_package: "{{ __arangodb_variables | perflab.mitigations.arangodb_package }}"
