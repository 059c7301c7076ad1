#!/usr/bin/env bash
# Runs the crate's tests on the lowest version of each dependency that the manifests allow. A user's
# lock file may keep any of them, and our own lock shows only the newest.
set -euo pipefail

# A workspace of the published packages alone, since the tools' dependencies would raise the floors.
work=target/lowest
mkdir -p $work
ln -sfn ../../primitives ../../specs ../../rust-wrapper $work
sed '/^members = \[$/,/^\]$/c members = ["primitives", "specs", "rust-wrapper"]' Cargo.toml > $work/Cargo.toml
cd $work

# Only this resolver flag is unstable. The build below uses stable Rust.
RUSTC_BOOTSTRAP=1 cargo generate-lockfile --quiet -Z minimal-versions
"$OLDPWD/ci/test-crate.sh"
