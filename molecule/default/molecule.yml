---
# No guest: starts the role's instance twice on this machine, and then runs a short campaign, which stops it.
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/local
        - --extra-vars=@${MOLECULE_SCENARIO_DIRECTORY}/vars/campaign.yml
  env:
    SCRATCH: ${SCRATCH:-/var/tmp/perflab-molecule}
  playbooks:
    side_effect: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/full_matrix.yml
scenario:
  test_sequence: [cleanup, converge, idempotence, side_effect, verify, cleanup]
verifier:
  options:
    hosts: local://
