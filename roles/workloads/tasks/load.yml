---
- name: Load a data set
  block:
    - name: Make an empty place for it
      perflab.mitigations._workloads:
        stage: begin
        load: "{{ workloads_load.name }}"
        found: "{{ workloads_provisioned.found }}"

    - name: Let the server's role equip it
      ansible.builtin.include_role:
        name: perflab.mitigations.{{ workloads_load.role }}
        tasks_from: equip
      when: workloads_load.login is mapping

    - name: Copy the files that it needs
      ansible.builtin.copy:
        src: "{{ __workloads_upload.source }}"
        dest: "{{ __workloads_upload.dest }}"
        owner: "{{ workloads_load.user }}"
        mode: "0700"
      loop: "{{ workloads_load.uploads }}"
      loop_control:
        loop_var: __workloads_upload

    - name: Fill it, and keep it
      perflab.mitigations._workloads:
        stage: fill
        load: "{{ workloads_load.name }}"
        found: "{{ workloads_provisioned.found }}"
  rescue:
    - name: Stop the server, and give the disk space back
      perflab.mitigations._workloads:
        stage: abandon
        load: "{{ workloads_load.name }}"
        found: "{{ workloads_provisioned.found }}"

    - name: Report the failed load
      ansible.builtin.fail:
        msg: "{{ ansible_failed_result | perflab.mitigations.failure_text }}"
