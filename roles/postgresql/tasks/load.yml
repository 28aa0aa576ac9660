---
- name: Load a data set
  block:
    - name: Start an empty cluster
      perflab.mitigations.steps:
        steps: "{{ __postgresql_load.start }}"

    - name: Add pg_prewarm, in a schema that no dump will claim
      community.postgresql.postgresql_query:
        login_unix_socket: "{{ __postgresql_plan.login.socket }}"
        login_port: "{{ __postgresql_plan.login.port }}"
        login_user: "{{ __postgresql_plan.login.user }}"
        login_db: "{{ __postgresql_plan.login.database }}"
        query:
          - CREATE SCHEMA perflab
          - CREATE EXTENSION pg_prewarm SCHEMA perflab
      when: __postgresql_host.has_prewarm

    - name: Copy the dump or the generator
      ansible.builtin.copy:
        src: "{{ __postgresql_load.source }}"
        dest: "{{ __postgresql_load.upload }}"
        owner: "{{ __postgresql_host.user }}"
        mode: "0700"
      when: __postgresql_load.source is not none

    - name: Fill the cluster, and keep it
      perflab.mitigations.steps:
        steps: "{{ __postgresql_load.fill }}"

    - name: List the data sets again
      ansible.builtin.import_tasks: list.yml
  rescue:
    - name: Stop the server, and give the disk space back
      perflab.mitigations.steps:
        steps: "{{ __postgresql_load.abandon }}"

    - name: Report the failed load
      ansible.builtin.fail:
        msg: "Loading {{ __postgresql_load.name }} failed: {{ ansible_failed_result.msg }}"
