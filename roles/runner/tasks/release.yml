---
- name: Release the host
  perflab.mitigations._lease:
    state: released

- name: Stop signing calls
  ansible.builtin.set_fact:
    runner_owner: {}
