#!/usr/bin/env bash
# Builds every target of fuzz/ with stable Rust, and runs each under libFuzzer for RUNS inputs from the
# random seed SEED. The arguments name targets to run in place of all.
set -euo pipefail
cd "$(dirname "$0")/.."

runs=${RUNS:-2000} seed=${SEED:-1} work=target/fuzz
# libFuzzer would take a seed of 0 from the clock, and read most other text as 0.
for number in "$runs" "$seed"; do
  [[ $number =~ ^[1-9][0-9]{0,8}$ ]] || { echo "RUNS and SEED go from 1 to 999999999, not $number" >&2; exit 2; }
done

has() { command -v "$1" >/dev/null; }

install_cxx() {
  if [[ -n ${CXX:-} ]] || has c++; then return; fi
  if ! has apt-get || ((EUID != 0)); then
    echo "libFuzzer needs a C++ compiler, which you have to install" >&2
    return 1
  fi
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends g++
}

# Prints the path of each target's program.
build() {
  RUSTC_WRAPPER=$PWD/ci/fuzz-rustc.sh cargo build --locked --release --bins --manifest-path fuzz/Cargo.toml \
    --target-dir $work --message-format json-render-diagnostics | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}

unhex() {
  local hex=${1// /} at
  for ((at = 0; at < ${#hex}; at += 2)); do printf '%b' "\\x${hex:at:2}"; done
}

# Fills directory $2 with the first inputs of target $1, as fuzz/seeds.txt describes them.
write_seeds() {
  local choice zeros target input file count=0
  for choice in 0{0..9} 0{a..f}; do
    for zeros in '' 00 000000 00000000 0000000000; do unhex "$choice$zeros" > "$2/$choice$zeros"; done
  done
  while read -r target input; do
    [[ $target == "$1" ]] || continue
    if [[ $input == */* ]]; then
      for file in $input; do cp "$file" "$2/seed-$((++count))"; done
    else
      ((++count))
      unhex "$input" > "$2/seed-$count"
    fi
  done < fuzz/seeds.txt
}

# libFuzzer learns from the values that a target compares, addresses among them. So a run repeats
# exactly only where the system lets us fix those.
at_fixed_addresses() {
  if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

install_cxx
programs=$(build)
if (($# == 0)); then
  # The sources too, so that one which the manifest forgets is an error.
  names=$(printf '%s\n' "$programs" fuzz/fuzz_targets/*.rs | sed 's|.*/||; s|\.rs$||' | sort -u)
  # shellcheck disable=SC2086 # One name is one word.
  set -- $names
fi

failed=0
for target; do
  program=$(grep "/$target\$" <<< "$programs") || { echo "fuzz/Cargo.toml has no target $target" >&2; exit 2; }
  corpus=$work/corpus/$target log=$work/$target.log start=$SECONDS
  rm -rf "$corpus"
  mkdir -p "$corpus" fuzz/artifacts
  write_seeds "$target" "$corpus"
  # Without coverage, libFuzzer finds no input worth keeping and prints no `cov:`.
  if at_fixed_addresses "$program" -seed="$seed" -runs="$runs" -reload=0 -len_control=0 -timeout=60 \
    -artifact_prefix="fuzz/artifacts/$target-" "$corpus" > "$log" 2>&1 &&
    coverage=$(grep -o 'DONE *cov: [0-9]*' "$log"); then
    echo "$target: ${coverage##* } edges in $runs runs, $((SECONDS - start)) s"
  else
    grep -v '^#[0-9]' "$log" >&2
    echo "$target FAILED. To try an input again: $program FILE" >&2
    failed=1
  fi
done
exit $failed
