---
- name: Clean up
  hosts: all
  gather_facts: false
  tasks:
    - name: Remove the work folder and the results
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: ["{{ bench_data_dir }}", "{{ bench_results }}"]
