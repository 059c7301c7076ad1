#!/usr/bin/env bash
# Copies hax's Lean library out of the hax-lib crate, for the proof in proofs/lean/HaxAgrees.
# The edits drop what we do not use and mend proofs. No function that remains changes its value.
set -euo pipefail

crate=$(cargo metadata --quiet --locked --format-version 1 --manifest-path ci/hax-library/Cargo.toml |
  grep -o '[^"]*/hax-lib-0\.4\.2/Cargo\.toml')
library=proofs/lean/.lake/hax
rm -rf "$library"
mkdir -p "$library"
cp -R "${crate%/*}/proof-libs/legacy-lean/Hax" "$library"
cd "$library"

edit() {
  local file=Hax/$1.lean
  shift
  sed -E "$@" "$file" > edited
  mv edited "$file"
}

# hax's output imports only this root, so our own models come in through it.
echo 'import HaxAgrees.Core' > Hax.lean

# Lemmas, shifts and modules that the proof does not use take most of the library's time to build.
edit MissingLean -n -e '/Int\.Basic$/p'
edit rust_primitives -e '/BVDecide$/d'
edit rust_primitives/hax -e '/\.(int|while_loop)$/d'
edit rust_primitives/ops -e '/^declare_(comparison_specs|.*_spec)( |$)/d' \
  -e '/^    \("(U?Int(16|64)|UInt32|Int8|Int128|ISize)",/d'
edit rust_primitives/GetElemResult -e '/^@\[spec\]$/,$ d'
edit core_models/epilogue/folds -e '/Specification of .* \(for bv_decide\)/,/^  \)$/{/^  \)$/!d;}' \
  -e '/^declare_fold_specs unsigned UInt/d'

# The tactics for contracts need the Qq package, which only a git host serves. The specifications
# have no contracts, and each loop has the invariant `true`.
edit rust_primitives -e '/\.(hax_lib|Spec)$/d'
edit core_models/core_models -e '/HaxSpec$/d' -e '/^set_option hax_mvcgen/,/^}$/d'
edit core_models/epilogue/folds -e 's/set_option .* bv_decide\)/exact ⟨fun _ _ => true = true, fun _ _ _ => rfl⟩)/'

# Two proofs that Lean 4.33 no longer accepts.
edit rust_primitives/USize64 -e 's/(simpa using USize64\.l[et]_iff)_toBitVec/\1_toNat/'
