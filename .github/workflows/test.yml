---
name: test

"on":
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The runner comes with MySQL, which conflicts with the MariaDB programs that the tests use.
      - run: sudo apt-get remove --yes 'mysql-server*' 'mysql-client*'
      - run: make test
