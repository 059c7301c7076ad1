#!/usr/bin/env bash
# Builds the crate's tests for x86-64 Windows, and runs them under Wine.
set -euo pipefail

for program in wine x86_64-w64-mingw32-gcc; do
  if ! command -v $program >/dev/null; then
    echo "$program is missing. Debian 13 has both in wine, wine64 and gcc-mingw-w64-x86-64-win32." >&2
    exit 1
  fi
done
target=x86_64-pc-windows-gnu
[[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target

# A prefix of our own, without the add-ons that Wine would offer to download.
export WINEPREFIX=$PWD/target/wine WINEDLLOVERRIDES='mscoree,mshtml=' WINEDEBUG=${WINEDEBUG:--all}
mkdir -p "$WINEPREFIX"
CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine ci/test-crate.sh --target $target
