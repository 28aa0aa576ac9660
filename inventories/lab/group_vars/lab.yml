---
lab_guest: true
lab_home: "{{ lookup('ansible.builtin.env', 'HOME') }}/.cache/perflab-lab"
lab_name: "{{ inventory_hostname }}"
lab_port: 2222

ansible_host: 127.0.0.1
ansible_port: "{{ lab_port }}"
ansible_user: root
ansible_ssh_common_args: "-F {{ (lab_home ~ '/guests/' ~ lab_name ~ '/ssh_config') | quote }}"
ansible_python_interpreter: /usr/bin/python3
ansible_pipelining: true

bench_dedicated_host: true
bench_runs: 2
bench_min_rounds: 3
bench_max_rounds: 3
