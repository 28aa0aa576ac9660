---
- name: Stop a server that a failed test left
  ansible.builtin.import_playbook: converge.yml
  vars:
    state: stopped
  when: (bench_data_dir ~ '/home/servers/arangodb.json') is file

- name: Clean up
  hosts: all
  gather_facts: false
  tasks:
    - name: Remove what the scenario made
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: ["{{ bench_data_dir }}", "{{ bench_results }}", "{{ double }}"]
