---
- name: Edit GRUB's defaults
  ansible.builtin.lineinfile:
    path: /etc/default/grub
    regexp: ^GRUB_CMDLINE_LINUX_DEFAULT=
    line: GRUB_CMDLINE_LINUX_DEFAULT="quiet {{ parameter }}"

- name: Regenerate GRUB's configuration
  ansible.builtin.command: update-grub
  changed_when: true

- name: Reboot
  ansible.builtin.reboot:
    reboot_command: systemctl reboot  # shutdown needs D-Bus, which the lab lacks
    connect_timeout: 2

- name: Start PostgreSQL
  ansible.builtin.systemd_service:
    name: postgresql@15-main
    state: started

- name: Reload the data, warm up and run
  ansible.builtin.shell: |
    set -e
    pgbench -i -q -s {{ scale }}
    pgbench -n -S -M prepared -T {{ warmup_seconds }}
    for run in $(seq {{ runs }}); do pgbench -n -S -M prepared -T {{ seconds }}; done >/tmp/trial.log
  become: true
  become_user: postgres
  changed_when: true

- name: Fetch the output
  ansible.builtin.fetch:
    src: /tmp/trial.log
    dest: "{{ bench_results }}/{{ trial }}.log"
    flat: true
