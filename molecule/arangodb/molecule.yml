---
# No guest. ARANGODB_PACKAGE names a real package for this machine; without it, the double stands in.
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/local
        - --extra-vars=@${MOLECULE_SCENARIO_DIRECTORY}/vars/campaign.yml
  env:
    SCRATCH: ${SCRATCH:-/var/tmp/perflab-molecule-arangodb}
    ARANGODB_PORT: ${LAB_PORT:-18529}
scenario:
  test_sequence:
    - cleanup
    - prepare
    - converge
    - idempotence
    - verify tests/started
    - side_effect
    - verify tests/measured
    - cleanup
verifier:
  options:
    hosts: local://
