---
- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
  vars:
    runner_dedicated: true

- name: List the package files that the host lacks
  perflab.mitigations._agent:
    call: packages.changes.missing_sources
    args:
      variants: "{{ packages_variants }}"
      pins: "{{ packages_pins }}"
      alone: "{{ __packages_alone }}"
  register: __packages_missing

- name: Send package files
  ansible.builtin.copy:
    # A relative path means the current folder, not the role's.
    src: "{{ __packages_source.file | expanduser | realpath }}"
    dest: "{{ __packages_source.dest }}"
    mode: "0644"
  loop: "{{ __packages_missing.value.file }}"
  loop_control:
    loop_var: __packages_source

- name: Download package files
  ansible.builtin.get_url:
    url: "{{ __packages_source.url }}"
    checksum: sha256:{{ __packages_source.sha256 }}
    dest: "{{ __packages_source.dest }}"
    mode: "0644"
  loop: "{{ __packages_missing.value.url }}"
  loop_control:
    loop_var: __packages_source
