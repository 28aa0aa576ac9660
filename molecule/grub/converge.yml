---
- name: Boot a variant
  hosts: all
  gather_facts: false
  roles:
    - role: perflab.mitigations.grub
      grub_cmdline: [nopti, nopcid, mem=1G, "lab.a=b=c", "lab.d=$root;${e}", 'lab.f="g h"']
      grub_cmdline_remove: [quiet]
