---
- name: Look for the controller's tools and the image
  perflab.mitigations._lab_guest:
    state: checked
  register: __lab_checked

- name: Build the guest's image, which takes a few minutes once
  ansible.builtin.command:
    argv:
      - bash
      - "{{ role_path }}/files/build.sh"
      - "{{ __lab_checked.image }}"
      - "{{ lab_flavour }}"
      - "{{ __lab_checked.owner }}"
      - "{{ lab_mirror }}"
      - "{{ lab_security_mirror }}"
    creates: "{{ __lab_checked.image }}"
  delegate_to: localhost
  become: true
  when: not __lab_checked.built
