---
- name: Run a private ArangoDB
  hosts: all
  gather_facts: false
  roles:
    - role: perflab.mitigations.arangodb
      arangodb_file: "{{ bench_arangodb.file }}"
      arangodb_sha256: "{{ bench_arangodb.sha256 }}"
      arangodb_port: "{{ bench_arangodb.port }}"
      arangodb_state: "{{ state | default('started') }}"
