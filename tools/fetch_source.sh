#!/bin/sh
# Unpacks the source of Debian's packages, with Debian's patches, as FOLDER/PACKAGE.
# Usage: fetch_source.sh FOLDER PACKAGE...
# The lists of source packages are private to FOLDER, so this needs no root and changes nothing in the system.
set -eu

mkdir -p "$1/apt/lists/partial" "$1/apt/none"
cd "$1"
shift

private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/none" \
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

download() { private_apt source --only-source --download-only "$1" >/dev/null; }

missing=$(for package; do [ -d "$package" ] || echo "$package"; done)
[ -n "$missing" ] || exit 0

command -v apt-get >/dev/null || { echo "The ports are built from Debian's source packages, so they need Debian." >&2; exit 1; }

# These are the mirrors that the system takes its own packages from.
. /etc/os-release
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' "Origin: ${NAME%% *}" |
  sort -u >apt/sources.list
private_apt update

for package in $missing; do
  echo "  source $package"
  # A mirror may list a security update before it holds the source.
  download "$package" 2>/dev/null || { rm -f "$package"_* && download "$package/$VERSION_CODENAME"; }
  rm -rf unpacking
  dpkg-source -q --no-check --no-copy --extract "$package"_*.dsc unpacking
  rm "$package"_*
  mv unpacking "$package"
done
