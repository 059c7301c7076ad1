#!/usr/bin/env bash
# The crate's tests run it under valgrind and qemu on x86-64 Linux. This installs whichever is missing,
# and prints a directory to add to PATH.
#
# Root gets Debian's packages. Anyone else gets a static qemu, unpacked into their own cache.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/skye-crypto/qemu
echo "$cache/bin"
exec >&2
PATH=$PATH:$cache/bin
[[ $(uname -sm) == "Linux x86_64" ]] || exit 0

# One test links a library for macOS.
apple=x86_64-apple-darwin
[[ -d $(rustc --print target-libdir --target $apple) ]] || rustup target add $apple

has() { command -v "$1" >/dev/null; }

unpack_qemu() (
  local scratch private
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  mkdir -p lists/partial "$cache/bin"
  private=(-qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch")
  apt-get "${private[@]}" update
  apt-get "${private[@]}" download qemu-user qemu-user-static
  for package in ./*.deb; do dpkg-deb --extract "$package" .; done
  # Which of the two packages holds the static program depends on the release; both have this name.
  for machine in x86_64 aarch64 arm; do
    cp --dereference "usr/bin/qemu-$machine-static" "$cache/bin/qemu-$machine"
  done
)

packages=()
has valgrind || packages+=(valgrind)
{ has qemu-x86_64 && has qemu-aarch64 && has qemu-arm; } || packages+=(qemu-user)
((${#packages[@]})) || exit 0

if has apt-get && ((EUID == 0)); then
  echo "installing ${packages[*]}"
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${packages[@]}"
elif has apt-get && has valgrind; then
  echo "unpacking qemu into $cache"
  unpack_qemu
else
  echo "the tests need these system packages, which you have to install: ${packages[*]}"
  exit 1
fi
