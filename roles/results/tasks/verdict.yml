---
- name: Fail for a host's problem or a match of the gate
  ansible.builtin.fail:
    msg: "{{ results_failures | join('\n') }}"
  when: results_failures | length > 0
