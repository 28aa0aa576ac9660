---
- name: Choose the package
  hosts: all
  gather_facts: false
  vars:
    real: "{{ lookup('ansible.builtin.env', 'ARANGODB_PACKAGE') }}"
    package: "{{ real or double }}"
  tasks:
    - name: Make the scratch folder
      ansible.builtin.file:
        path: "{{ scratch }}"
        state: directory
        mode: "0755"

    - name: Build the double
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -c
          - import sys; from support.arangodb_double import build; build(sys.argv[1], "3.6.16")
          - "{{ scratch }}"
        chdir: "{{ playbook_dir }}/../../tests"
        creates: "{{ package }}"
      when: real | length == 0

    - name: Read its checksum
      ansible.builtin.stat:
        path: "{{ package }}"
        checksum_algorithm: sha256
      register: found

    - name: Pin it
      ansible.builtin.copy:
        content: "{{ pin | to_json }}"
        dest: "{{ scratch }}/package.json"
        mode: "0644"
      vars:
        pin:
          file: "{{ package }}"
          sha256: "{{ found.stat.checksum }}"
          port: "{{ lookup('ansible.builtin.env', 'ARANGODB_PORT') }}"
