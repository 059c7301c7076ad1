name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install --yes valgrind qemu-user
      - run: .ci/run
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: claims
          path: |
            target/prove/report.json
            target/prove/junit.xml
            target/prove/logs
