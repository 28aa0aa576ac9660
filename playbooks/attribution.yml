---
- name: Rank the host's mitigations by what each costs
  ansible.builtin.import_playbook: full_matrix.yml
  vars:
    campaign_purpose: attribution
