#!/usr/bin/env bash
# same-code.sh PROVED OTHER: builds the crate for both targets, and succeeds if they decode to the same
# programs. Lean's theorems are about the library for PROVED.
set -euo pipefail

proved=$(ci/release-library.sh "$1")
other=$(ci/release-library.sh "$2")
cargo run --quiet --package skye-decoder -- --same "$proved" "$other"
