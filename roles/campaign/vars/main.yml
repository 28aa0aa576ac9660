---
__campaign_visit: "{{ __campaign_step.visit | default(none) }}"
__campaign_boot: "{{ packages_boot[__campaign_visit.variant.name] | default({}) }}"
__campaign_restoring: "{{ campaign_purpose == 'restore' }}"
__campaign_all_ended: "{{ ansible_play_hosts | map('extract', hostvars, '__campaign_ended') | list }}"
