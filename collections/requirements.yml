---
# AWX installs these when it syncs the project. They are the dependencies of galaxy.yml.
collections:
  - name: ansible.posix
    version: ">=1.5.4"
  - name: community.postgresql
    version: ">=3.4.0"
