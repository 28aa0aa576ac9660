---
# The role packages alone: downgrades and holds the real intel-microcode, then puts the original back.
scenario:
  test_sequence:
    - create
    - prepare
    - converge
    - idempotence
    - verify tests/pinned
    - side_effect
    - verify tests/restored
    - destroy
