---
- name: Show what a campaign would do, and change nothing
  ansible.builtin.import_playbook: full_matrix.yml
  vars:
    campaign_only_showing: true
