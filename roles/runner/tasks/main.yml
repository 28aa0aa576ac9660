---
# The records of a dedicated host are in another place, so consent that comes later needs a second installation.
- name: Install the runner once per playbook
  when: runner_host is not defined or (runner_dedicated | bool and not runner_host.dedicated)
  block:
    - name: Install the runner
      perflab.mitigations.runner_install:
        dedicated: "{{ runner_dedicated }}"
        data_dir: "{{ runner_data_dir }}"
      register: __runner_installed

    - name: Remember where it is
      ansible.builtin.set_fact:
        runner_host: "{{ __runner_installed.host }}"
