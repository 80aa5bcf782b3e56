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
tools=$(dirname "$0")

has() { command -v "$1" >/dev/null; }

# One package may meet several needs.
with_word() { case "$1 " in *" $2 "*) echo "$1" ;; *) echo "$1${2:+ $2}" ;; esac; }

uses_apt() { has apt-get && has dpkg-query; }

probe_passes() {
  name=${1#*:}
  case $1 in
    cmd:* | any:*) has "$name" ;;
    pc:*) pkg-config --exists "$name" 2>/dev/null ;;
    py:*) "${PYTHON:-/usr/bin/python3}" -c "import $name" 2>/dev/null ;;
    find:*) sh "$tools/find.sh" "$name" >/dev/null ;;
  esac
}

# A plain build goes by the probes, so that it accepts a library from anywhere.
is_present() {
  if $install && uses_apt && [ "${2%%:*}" != any ]; then
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
  else
    probe_passes "$2"
  fi
}

if uses_apt; then
  installer='apt-get install'
elif has dnf; then
  installer='dnf install'
elif has pacman; then
  installer='pacman -S --needed'
else
  installer=
fi

missing='' missing_list='' unknown='' unknown_list=''
while read -r group debian fedora arch probe description; do
  case $groups in *" $group "*) ;; *) continue ;; esac
  case $installer in dnf*) package=$fedora ;; pacman*) package=$arch ;; *) package=$debian ;; esac
  entry="
  $description"
  [ -n "$installer" ] || entry="$entry (Debian: $debian)"
  if [ "$package" = - ]; then package='' entry="$entry (see docs/install.md)"; fi
  if ! is_present "$package" "$probe" </dev/null; then
    missing=$(with_word "$missing" "$package")
    missing_list=$missing_list$entry
  elif [ "$probe" = none: ]; then
    unknown=$(with_word "$unknown" "$package")
    unknown_list=$unknown_list$entry
  fi
done <"$tools/packages.txt"
[ -n "$missing_list" ] || exit 0

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

if ! uses_apt; then
  fail "Install these with your system's package manager, then try again:$missing_list" \
    ${unknown_list:+"These are needed too, and may be there already:$unknown_list"} \
    ${installer:+${missing:+"As root: $installer$missing$unknown"}}
fi

by_hand=$installer$missing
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
