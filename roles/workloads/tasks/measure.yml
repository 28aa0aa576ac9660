---
- name: Read the host
  ansible.builtin.import_tasks: read.yml

- name: Install the runner
  ansible.builtin.include_role:
    name: perflab.mitigations.runner
  vars:
    runner_data_dir: "{{ workloads_data_dir }}"
    runner_dedicated: "{{ workloads_dedicated }}"

- name: Work out the workloads, and check them against the host
  perflab.mitigations._alone:
    stage: resolve
    tool: "{{ workloads_tool }}"
    given: "{{ workloads_given }}"
    facts: "{{ __workloads_host.facts }}"
    dedicated: "{{ workloads_dedicated }}"
  register: __workloads_resolved

- name: Measure, while an instance that the server's role has started steps aside
  vars:
    workloads_site: "{{ __workloads_resolved.site }}"
    workloads_list: "{{ __workloads_resolved.workloads }}"
  block:
    - name: Provision the workloads
      ansible.builtin.import_tasks: main.yml

    - name: Run them
      perflab.mitigations._alone:
        stage: measure
        site: "{{ workloads_site }}"
        workloads: "{{ workloads_list }}"
        tool: "{{ workloads_tool }}"
        given: "{{ workloads_given }}"
        found: "{{ workloads_provisioned.found }}"
      register: __workloads_measured

    - name: Keep the results
      ansible.builtin.set_fact:
        workloads_results: "{{ __workloads_measured.measured }}"
  always:
    - name: Start that instance again
      perflab.mitigations._alone:
        stage: resume
        tool: "{{ workloads_tool }}"
      when: __workloads_resolved.paused
