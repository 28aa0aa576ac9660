---
dependencies:
  python: requirements/controller.txt
