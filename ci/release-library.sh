#!/usr/bin/env bash
# Builds the crate in release mode, on any host, and prints the path of its rlib. The argument is the
# target, by default x86-64 Linux. An rlib needs no linker.
set -euo pipefail

target=${1:-x86_64-unknown-linux-gnu}
if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
  rustup target add "$target" >&2
fi
crate=(--quiet --release --package skye-crypto --target "$target")

build() {
  cargo build "${crate[@]}" --message-format json-render-diagnostics | grep -o '[^"]*/libskye_crypto\.rlib'
}

checksums() { find "$library" Cargo.toml {primitives,specs,rust-wrapper}/{Cargo.toml,src} -type f -exec cksum {} + | sort; }

# Cargo goes by file times, so it keeps an old library if an edit is backdated or clones share a target
# directory. The proof must read today's code: rebuild unless this library came from these very sources.
library=$(build)
if ! checksums | cmp -s - "$library.sources"; then
  cargo clean "${crate[@]}"
  library=$(build)
  checksums > "$library.sources"
fi
echo "$library"
