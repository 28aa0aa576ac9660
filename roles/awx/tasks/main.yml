---
- name: Define the execution environment
  awx.awx.execution_environment:
    name: "{{ awx_name }}"
    organization: "{{ awx_organization }}"
    image: "{{ awx_image }}"
    credential: "{{ awx_registry_credential | default(omit) }}"

- name: Define the project, and wait for its playbooks
  awx.awx.project:
    name: "{{ awx_name }}"
    organization: "{{ awx_organization }}"
    scm_type: git
    scm_url: "{{ awx_scm_url }}"
    scm_branch: "{{ awx_scm_branch }}"
    credential: "{{ awx_scm_credential | default(omit) }}"
    default_environment: "{{ awx_name }}"
    wait: true

- name: Define the job templates
  awx.awx.job_template:
    name: "{{ awx_name }} {{ item.job }}"
    description: "{{ item.description }}"
    organization: "{{ awx_organization }}"
    project: "{{ awx_name }}"
    playbook: playbooks/{{ item.playbook }}.yml
    inventory: "{{ awx_inventory }}"
    credentials: "{{ awx_credentials }}"
    execution_environment: "{{ awx_name }}"
    ask_limit_on_launch: true
    survey_enabled: "{{ 'survey' in item }}"
    survey_spec: "{{ item.survey | default(omit) }}"
  loop: "{{ __awx_templates }}"
  loop_control:
    label: "{{ item.job }}"

- name: Define the workflow
  awx.awx.workflow_job_template:
    name: "{{ awx_name }}"
    description: Plan, wait for approval, run, and always restore.
    organization: "{{ awx_organization }}"
    ask_limit_on_launch: true
    survey_enabled: true
    survey_spec: "{{ __awx_survey }}"

- name: Define the workflow's nodes
  awx.awx.workflow_job_template_node:
    workflow_job_template: "{{ awx_name }}"
    organization: "{{ awx_organization }}"
    lookup_organization: "{{ awx_organization }}"
    identifier: "{{ item.identifier }}"
    unified_job_template: "{{ item.template | default(omit) }}"
    approval_node: "{{ item.approval | default(omit) }}"
    success_nodes: "{{ item.success | default([]) }}"
    always_nodes: "{{ item.always | default([]) }}"
  loop: "{{ __awx_nodes }}"
  loop_control:
    label: "{{ item.identifier }}"
