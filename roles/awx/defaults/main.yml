---
awx_name: Mitigations
awx_organization: Default
awx_scm_branch: main
awx_approval_hours: 24
