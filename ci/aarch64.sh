#!/usr/bin/env bash
# aarch64.sh COMMAND ARGUMENTS…: runs cargo for AArch64 Linux, and the programs that it builds under qemu.
# With musl, Rust's own linker is enough.
set -euo pipefail

target=aarch64-unknown-linux-musl
if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
  rustup target add "$target" >&2
fi
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_LINKER=rust-lld
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_RUNNER=qemu-aarch64
# A core with AES and data-independent timing. Emulating signed pointers and SVE is slow.
export QEMU_CPU=${QEMU_CPU:-max,pauth=off,sve=off}
# Cargo builds these for every test. The core's do not run them, and optimising them takes minutes.
unoptimised=()
for package in libcrux-ml-kem regex-automata regex-syntax pulldown-cmark; do
  unoptimised+=(--config "profile.release.package.$package.opt-level=0")
done
exec cargo "$1" --target "$target" "${unoptimised[@]}" "${@:2}"
