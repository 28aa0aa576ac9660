---
- name: Define the project, job templates and workflow in AWX
  hosts: localhost
  gather_facts: false
  roles:
    - perflab.mitigations.awx
