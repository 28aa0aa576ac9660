---
# The base of every scenario: a fresh lab guest, verified by testinfra over ssh.
prerun: false  # or Molecule would install a copy of the collection, and test that
ansible:
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/collections
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/lab
        - --extra-vars=lab_fresh=true lab_name=molecule-${LAB_PORT:-2223} lab_port=${LAB_PORT:-2223}
  playbooks:
    create: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/lab_up.yml
    destroy: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/lab_down.yml
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
verifier:
  name: testinfra
  options:
    hosts: ssh://lab
    ssh-config: ${HOME}/.cache/perflab-lab/guests/molecule-${LAB_PORT:-2223}/ssh_config
