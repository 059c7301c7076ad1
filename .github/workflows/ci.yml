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

  # The crate on each system's own toolchain, from a default checkout.
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, ubuntu-24.04-arm, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: ci/test-crate.sh
      - run: cargo test --locked --package skye-crypto --features full --doc
