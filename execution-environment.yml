---
# ansible-builder build --build-arg EE_BASE_IMAGE=IMAGE --tag TAG
# IMAGE is one of the Red Hat family, version 9 or later.
version: 3
dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core>=2.16
  ansible_runner:
    package_pip: ansible-runner
  galaxy: collections/requirements.yml
  python: requirements/controller.txt
  system:
    - openssh-clients
