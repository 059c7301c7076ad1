#!/usr/bin/env bash
# Estimates with llvm-mca, version 19 or later, what share of the AES units' time a batch of neon uses.
#
# Cores run `aese` and the `aesmc` after it as one operation. llvm-mca does not, so `aesmc` is left out.
set -euo pipefail
cd "$(dirname "$0")/.."

mca=${LLVM_MCA:-llvm-mca}

# The outer loop of fexp_stream, with its inner loop written out eight times.
batch=$(awk '
  /_fexp_stream:/ { inside = 1 }
  !inside { next }
  /^[0-9]+:/ { labels++; next }
  labels == 1 { print }
  labels == 2 { column = column $0 "\n" }
  labels == 2 && /b\.lo/ { for (i = 0; i < 8; i++) printf "%s", column; exit }
' rust-wrapper/src/asm/neon.s | sed -E '/aesmc/d; s/([{}])[{}]/\1/g; s/b\.lo .*/b.lo ./')

report() { "$mca" -mtriple=aarch64 -mcpu="$1" -mattr=+aes -iterations=10 -all-views=0 -summary-view; }

for core in neoverse-n1 neoverse-v2 apple-m1; do
  cycles=$(report $core <<< "$batch" | awk '/Total Cycles/ { print $3 / 10 }')
  limit=$(grep aese <<< "$batch" | report $core | awk '/RThroughput/ { print $3 }')
  awk "BEGIN { printf \"$core: %d cycles a KiB, %.2f of the AES units\n\", $cycles, $limit / $cycles }"
done
