---
- name: Add the PostgreSQL project's repository
  when: __postgresql_needs_server and postgresql_source == 'pgdg'
  block:
    - name: Trust its key
      ansible.builtin.rpm_key:
        key: "{{ postgresql_repository_key }}"
      when: postgresql_repository_key | length > 0

    - name: Install its definition
      ansible.builtin.package:
        name: "{{ postgresql_repository }}"
      when: postgresql_repository | length > 0

    - name: Disable the distribution's module, which hides the project's packages
      ansible.builtin.command:
        argv: [dnf, --assumeyes, module, disable, postgresql]
      changed_when: true
      when: ansible_facts.distribution_major_version == '8'

# These packages create no cluster and enable no service.
- name: Install the packages
  ansible.builtin.package:
    name: "{{ __postgresql_wanted }}"
