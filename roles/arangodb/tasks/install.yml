---
- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner

- name: Look for the unpacked package
  perflab.mitigations.agent:
    call: servers.arangodb.package.locate
    args:
      work: "{{ runner_host.work }}"
      sha256: "{{ arangodb_sha256 }}"
      name: "{{ __arangodb_package.name }}"
  register: __arangodb_place

- name: Bring the package
  when: not __arangodb_place.value.unpacked
  block:
    - name: Copy the package
      ansible.builtin.copy:
        src: "{{ arangodb_file | expanduser | realpath }}"
        dest: "{{ __arangodb_place.value.archive }}"
        mode: "0600"
      when: arangodb_file | length > 0

    - name: Download the package
      ansible.builtin.get_url:
        url: "{{ arangodb_url }}"
        dest: "{{ __arangodb_place.value.archive }}"
        mode: "0600"
      when: arangodb_url | length > 0

    - name: Verify and unpack the package
      perflab.mitigations.agent:
        call: servers.arangodb.package.unpack
        args:
          archive: "{{ __arangodb_place.value.archive }}"
          root: "{{ __arangodb_place.value.root }}"
          sha256: "{{ arangodb_sha256 }}"

- name: Check the server, and make its password
  perflab.mitigations.agent:
    call: servers.arangodb.package.prepare
    args:
      root: "{{ __arangodb_place.value.root }}"
      data: "{{ runner_host.data }}"
      port: "{{ arangodb_port }}"
      version: "{{ __arangodb_package.version }}"
      settings: "{{ arangodb_settings | list }}"
  register: __arangodb_prepared

- name: Remember the instance
  ansible.builtin.set_fact:
    arangodb_instance: "{{ __arangodb_prepared.value.instance }}"
