---
- name: Hand the tool its workloads  # noqa: var-naming[no-jinja]
  ansible.builtin.set_fact:
    "{{ __campaign_tool }}_workloads": "{{ __campaign_draft.tools[__campaign_tool] }}"
    "{{ __campaign_tool }}_memory_bytes": "{{ __campaign_draft.memory_bytes }}"
    "{{ __campaign_tool }}_cpus": "{{ __campaign_draft.cpus }}"

- name: Run the tool's role
  ansible.builtin.include_role:
    name: perflab.mitigations.{{ __campaign_tool }}
    tasks_from: "{{ __campaign_tool_tasks }}"
