---
- name: Run as many trials as a round can take, with every retry
  ansible.builtin.include_tasks: trial.yml
  loop: "{{ range(2 * __campaign_draft.plan.variants | length) | list }}"
  loop_control:
    loop_var: __campaign_slot
  when: __campaign_step.attempt | default(none) is mapping
