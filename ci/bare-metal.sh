#!/usr/bin/env bash
# Links HyperSC's opening for a Cortex-M4 with no allocator, which rustc refuses if any crate needs
# one. On x86-64 Linux it then runs under qemu, within the stack that the manual states.
set -euo pipefail
cd "$(dirname "$0")/.."

target=thumbv7em-none-eabi
stated=$((18 << 10))

[[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target
cargo build --locked --release --package skye-bare-metal --target $target
[[ $(uname -sm) == "Linux x86_64" ]] || exit 0

# The same Thumb code on qemu's default core: in user mode, version 7.2 cannot start a Cortex-M.
tools=$(ci/test-tools.sh)
program=${CARGO_TARGET_DIR:-target}/$target/release/skye-bare-metal
if ! used=$(PATH=$PATH:$tools qemu-arm "$program"); then
  echo "opening failed: $used" >&2
  exit 1
fi
echo "opening used $used bytes of stack; the manual states $stated"
((used <= stated))
