---
__postgresql_driver: python3-psycopg2
__postgresql_packages:
  distribution:
    - "{{ '@postgresql:%s/server' % postgresql_version if postgresql_version else 'postgresql-server' }}"
    - postgresql-contrib
  pgdg:
    - postgresql{{ postgresql_version | replace('.', '') }}-server
    - postgresql{{ postgresql_version | replace('.', '') }}-contrib
