#!/bin/sh
# Makes sure of the packages in the named groups of packages.txt: installs them with apt, or else lists them.
# Usage: setup.sh [--check] GROUP...    With --check, nothing is installed.
set -eu

install=true
if [ "${1-}" = --check ]; then
  install=false
  shift
fi
groups=" $* "
table=$(dirname "$0")/packages.txt

has() { command -v "$1" >/dev/null; }

uses_apt() { has apt-get && has dpkg-query; }

probe_passes() {
  name=${1#*:}
  case $1 in
    cmd:*) has "$name" ;;
    pc:*) pkg-config --exists "$name" 2>/dev/null ;;
    py:*) "${PYTHON:-/usr/bin/python3}" -c "import $name" 2>/dev/null ;;
    font:*) [ -f "${FONTS:-/usr/share/fonts/truetype/dejavu}/$name" ] ;;
  esac
}

# A plain build goes by the probes, so that it accepts a library from anywhere.
is_present() {
  if $install && uses_apt; then
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
  else
    probe_passes "$2"
  fi
}

missing='' missing_list='' unknown_list=''
while read -r group package probe description; do
  case $groups in *" $group "*) ;; *) continue ;; esac
  entry="
  $description (Debian: $package)"
  if ! is_present "$package" "$probe" </dev/null; then
    missing="$missing $package"
    missing_list=$missing_list$entry
  elif [ "$probe" = none: ]; then
    unknown_list=$unknown_list$entry
  fi
done <"$table"
[ -n "$missing" ] || exit 0

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

if ! uses_apt; then
  fail "Install these with your system's package manager, then try again:$missing_list" \
    ${unknown_list:+"These are needed too, and may be there already:$unknown_list"}
fi

by_hand="apt-get install$missing"
$install || fail "Missing packages:$missing" "'make run' installs them, or run as root: $by_hand"

echo "Installing missing packages:$missing"
sudo=
if [ "$(id -u)" != 0 ]; then
  has sudo || fail "There is no sudo here. Run this as root, then try again:" "  apt-get update && $by_hand"
  sudo=sudo
fi
# One dead source fails the update, yet the others may hold all that is needed.
$sudo apt-get update -qq || echo "apt-get update failed; trying the package lists as they are." >&2
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing ||
  fail "The packages could not be installed. Run this as root, then try again:" "  $by_hand"
