---
- name: Pin older microcode
  hosts: all
  gather_facts: false
  pre_tasks:
    - name: Read the version
      ansible.builtin.slurp:
        src: /root/oldest
      register: oldest
  roles:
    - role: perflab.mitigations.packages
      packages_pins:
        intel-microcode: "{{ oldest.content | b64decode | trim }}"
