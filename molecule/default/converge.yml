---
- name: Run a private PostgreSQL
  hosts: all
  gather_facts: false
  roles:
    - role: perflab.mitigations.postgresql
      postgresql_settings: {work_mem: 7MB}
