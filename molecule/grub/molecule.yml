---
# The role grub alone: boots a variant, asks for it again, and returns to the default boot.
scenario:
  test_sequence:
    - create
    - prepare
    - converge
    - idempotence
    - verify tests/booted
    - side_effect
    - verify tests/restored
    - destroy
