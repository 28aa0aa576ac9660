---
- name: Refuse bad variables
  ansible.builtin.fail:
    msg: "{{ __arangodb_package.problems | join('\n') }}"
  when: __arangodb_package.problems | length > 0

- name: Install ArangoDB
  ansible.builtin.include_tasks: install.yml

- name: See whether the instance runs
  perflab.mitigations.agent:
    call: servers.arangodb.server.running
    args: {instance: "{{ arangodb_instance }}"}
  register: __arangodb_running

- name: Stop the instance
  perflab.mitigations.agent:
    call: servers.arangodb.server.stop
    args: {instance: "{{ arangodb_instance }}"}
  changed_when: true
  when: arangodb_state == 'stopped' and __arangodb_running.value

- name: Start the instance
  when: arangodb_state == 'started' and not __arangodb_running.value
  block:
    - name: Read the memory size
      ansible.builtin.setup:
        gather_subset: ["!all", "!min", hardware]

    - name: Start on an empty database
      perflab.mitigations.steps:
        steps: >-
          {{ arangodb_instance
             | perflab.mitigations.arangodb_start(arangodb_engine, arangodb_settings, ansible_facts.memtotal_mb) }}
