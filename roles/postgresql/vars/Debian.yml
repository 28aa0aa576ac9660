---
__postgresql_driver: python3-psycopg2
__postgresql_packages:
  distribution: ["postgresql{{ '-' if postgresql_version else '' }}{{ postgresql_version }}"]
  pgdg: ["postgresql-{{ postgresql_version }}"]
