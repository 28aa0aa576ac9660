---
__campaign_visit: "{{ __campaign_step.visit | default(none) }}"
__campaign_boot: "{{ packages_boot[__campaign_visit.variant.name] | default({}) }}"
__campaign_left_behind: "{{ host_checks_facts.recorded or host_checks_facts.lease is not none }}"
__campaign_restored: "{{ campaign_differences is defined and campaign_differences | length == 0 }}"
