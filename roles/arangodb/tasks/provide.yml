---
- name: Look for the unpacked package
  perflab.mitigations._agent:
    call: servers.arangodb.package.locate
    args:
      work: "{{ runner_host.work }}"
      sha256: "{{ workloads_section.sha256 }}"
      name: "{{ workloads_section.file or workloads_section.url }}"
  register: __arangodb_place

- name: Bring the package
  when: not __arangodb_place.value.unpacked
  block:
    - name: Copy the package
      ansible.builtin.copy:
        src: "{{ workloads_section.file | expanduser | realpath }}"
        dest: "{{ __arangodb_place.value.archive }}"
        mode: "0600"
      when: workloads_section.file is string

    - name: Download the package
      ansible.builtin.get_url:
        url: "{{ workloads_section.url }}"
        dest: "{{ __arangodb_place.value.archive }}"
        mode: "0600"
      when: workloads_section.url is string

    - name: Verify and unpack the package
      perflab.mitigations._agent:
        call: servers.arangodb.package.unpack
        args:
          archive: "{{ __arangodb_place.value.archive }}"
          root: "{{ __arangodb_place.value.root }}"
          sha256: "{{ workloads_section.sha256 }}"
