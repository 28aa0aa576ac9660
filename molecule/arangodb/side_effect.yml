---
- name: Run a campaign, which takes over the running instance
  ansible.builtin.import_playbook: ../../playbooks/full_matrix.yml
