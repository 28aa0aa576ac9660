---
- name: Undo everything from the record on the host, and check it
  ansible.builtin.import_playbook: full_matrix.yml
  vars:
    campaign_purpose: restore
