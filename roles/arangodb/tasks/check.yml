---
- name: Check the host
  perflab.mitigations.arangodb_check:
    package: "{{ __arangodb_package.name }}"
    port: "{{ arangodb_port }}"
    dedicated: "{{ bench_dedicated_host | default(false) }}"
    work: "{{ bench_data_dir | default('') }}"
  register: __arangodb_host

- name: Read the package's checksum
  ansible.builtin.stat:
    path: "{{ arangodb_file | expanduser | realpath }}"
    checksum_algorithm: sha256
    get_mime: false
    get_attributes: false
  delegate_to: localhost
  become: false
  register: __arangodb_found
  when: arangodb_file | length > 0

- name: List the problems
  ansible.builtin.set_fact:
    arangodb_problems: "{{ __arangodb_host.problems + [no_package, wrong_file] | select | list }}"
  vars:
    no_package: "{{ '' if __arangodb_package.name else 'bench_arangodb: give the file or url of a package, and its sha256' }}"
    found: "{{ __arangodb_found.stat.checksum | default('no such file') }}"
    wrong_file: >-
      {{ 'bench_arangodb.file: %s lacks the given sha256 (found: %s)' | format(arangodb_file, found)
         if arangodb_file and found != arangodb_sha256 | lower else '' }}
