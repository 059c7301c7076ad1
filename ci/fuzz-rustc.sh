#!/bin/sh
# ci/fuzz.sh's wrapper of rustc. It gives our own packages libFuzzer's counters and Rust's run-time checks.
# In the dependencies' arithmetic they would take most of the time, and guide nothing.
#
# Cargo does not see a change to this file: remove target/fuzz after one.
case ${CARGO_PKG_NAME:-} in
  skye-*)
    exec "$@" -Cdebug-assertions -Coverflow-checks -Cpasses=sancov-module \
      -Cllvm-args=-sanitizer-coverage-level=3 \
      -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
      -Cllvm-args=-sanitizer-coverage-pc-table \
      -Cllvm-args=-sanitizer-coverage-trace-compares
    ;;
esac
exec "$@"
