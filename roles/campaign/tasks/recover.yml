---
- name: Take over the host
  ansible.builtin.include_tasks: claim.yml

- name: Return it to its default boot
  ansible.builtin.include_tasks: restore.yml
  vars:
    # The plan is compared with the host next, which tells what matters of any lasting difference.
    __campaign_recovering: true

- name: Read the host again
  ansible.builtin.import_tasks: read.yml
