---
- name: Install without a default cluster
  vars:
    __postgresql_drop_in: /etc/postgresql-common/createcluster.d/perflab.conf
  block:
    - name: Install the cluster tools, which create no cluster themselves
      ansible.builtin.apt:
        name: [postgresql-common, ca-certificates]
        update_cache: true
        install_recommends: false
      when: __postgresql_needs_server

    - name: Tell them to create none
      ansible.builtin.lineinfile:
        path: "{{ __postgresql_drop_in }}"
        line: create_main_cluster = false
        create: true
        mode: "0644"
      when: __postgresql_needs_server

    - name: Refuse a createcluster.conf that would still create a cluster
      ansible.builtin.command:
        argv: [pg_conftool, /etc/postgresql-common/createcluster.conf, show, -bs, create_main_cluster]
      register: __postgresql_creates
      changed_when: false
      failed_when: __postgresql_creates.stdout != 'off'
      when: __postgresql_needs_server

    - name: Add the PostgreSQL project's repository, with the distribution's own helper
      ansible.builtin.command:
        argv: [/usr/share/postgresql-common/pgdg/apt.postgresql.org.sh, -y]
        creates: /etc/apt/sources.list.d/pgdg.*
      when: __postgresql_needs_server and postgresql_source == 'pgdg'

    - name: Install the packages
      ansible.builtin.apt:
        name: "{{ __postgresql_wanted }}"
        update_cache: "{{ not __postgresql_needs_server }}"
        install_recommends: false
  always:
    - name: Leave later installations as they were
      ansible.builtin.file:
        path: "{{ __postgresql_drop_in }}"
        state: absent
