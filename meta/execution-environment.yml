---
version: 1
dependencies:
  python: requirements/controller.txt
