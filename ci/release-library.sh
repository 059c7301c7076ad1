#!/usr/bin/env bash
# Builds the crate for x86-64 Linux in release mode, on any host, and prints the path of its rlib.
set -euo pipefail

target=x86_64-unknown-linux-gnu
if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
  rustup target add "$target" >&2
fi
cargo build --quiet --release --package skye-crypto --target "$target" \
  --message-format json-render-diagnostics | grep -o '[^"]*/libskye_crypto\.rlib'
