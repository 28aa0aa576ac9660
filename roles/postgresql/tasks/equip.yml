---
- name: Add pg_prewarm, in a schema that no dump will claim
  # libpq reads these, and those of the user's shell are meant for another database.
  environment:
    PGOPTIONS: ""
    PGHOSTADDR: ""
    PGREQUIREAUTH: ""
    PGREQUIREPEER: ""
    PGCHANNELBINDING: prefer
    PGGSSENCMODE: disable
    PGTARGETSESSIONATTRS: any
  community.postgresql.postgresql_query:
    login_unix_socket: "{{ workloads_load.login.socket }}"
    login_port: "{{ workloads_load.login.port }}"
    login_user: "{{ workloads_load.login.user }}"
    login_db: "{{ workloads_load.login.database }}"
    query:
      - CREATE SCHEMA perflab
      - CREATE EXTENSION pg_prewarm SCHEMA perflab
