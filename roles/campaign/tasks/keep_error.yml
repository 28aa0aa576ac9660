---
- name: Keep the error
  ansible.builtin.set_fact:
    campaign_error: "{{ [campaign_error, ansible_failed_result | perflab.mitigations.failure_text] | select | unique | join('\n') }}"
