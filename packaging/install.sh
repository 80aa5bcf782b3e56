#!/bin/sh
# Copies a finished build to $DESTDIR$PREFIX, or takes it away again. Run it from the top of the checkout.
# Usage: install.sh install BUILD [PLAYER] | install.sh uninstall
set -eu
umask 022

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Not every shell expands PREFIX=~/.local.
expand_home() {
  case $1 in
    \~ | \~/*) printf '%s' "$HOME${1#\~}" ;;
    \~*) fail "Spell out the folder $1, which the shell has not expanded" ;;
    *) printf '%s' "$1" ;;
  esac
}

stage=$(expand_home "${DESTDIR-}")
prefix=$(expand_home "${PREFIX-/usr/local}")
case $prefix in /* | '') ;; *) prefix=$PWD/$prefix ;; esac
root=$stage$prefix
# Lists what was installed, so that removal takes nothing else, and leaves nothing of an older version.
manifest=$root/lib/luster/installed-files

# Records a file that is about to be installed, and makes room for it.
claim() {
  mkdir -p -- "$root/${1%/*}"
  rm -f -- "$root/$1"
  printf '%s\n' "$1" >>"$manifest"
}

copy() {
  claim "$2"
  install -m "${3-644}" -- "$1" "$root/$2"
}

copy_tree() {
  find "$1" -type f ! -name '.*' ! -name '*~' | sort | while IFS= read -r file; do copy "$file" "$2/$file"; done
}

# Links are relative, so that the whole tree can be moved.
link() {
  claim "$2"
  ln -sr -- "$root/$1" "$root/$2"
}

generate() {
  claim "$2"
  "$(sh tools/find.sh lua)" packaging/generate.lua "$1" "$build/luster" "${prefix%/}" >"$root/$2"
}

install_files() {
  install -D -m 644 -- /dev/null "$manifest" ||
    fail "Use sudo, or a folder of your own: make install PREFIX=~/.local"
  # The program finds its helpers and its examples beside itself.
  copy "$build/luster" lib/luster/luster 755
  for helper in luster-import luster-devices; do copy "$build/$helper" lib/luster/$helper 755; done
  for page in player.html editor.html; do
    [ ! -f "$player/$page" ] || copy "$player/$page" lib/luster/luster-web/$page
  done
  for tree in scripts shaders/examples shaders/effects shaders/include; do copy_tree $tree share/luster; done
  link share/luster/scripts lib/luster/luster-examples
  link lib/luster/luster bin/luster
  copy share/luster.d.lua share/luster/luster.d.lua
  # The manual, with all that it links to.
  for file in README.md CHANGELOG.md LICENSE NOTICE tools/packages.txt; do copy $file share/doc/luster/$file; done
  for tree in scripts shaders; do link share/luster/$tree share/doc/luster/$tree; done
  copy_tree docs share/doc/luster
  generate man share/man/man1/luster.1
  generate bash share/bash-completion/completions/luster
  generate zsh share/zsh/site-functions/_luster
  generate fish share/fish/vendor_completions.d/luster.fish
}

remove_files() {
  while IFS= read -r file; do rm -f -- "$root/$file"; done <"$manifest"
  rm -- "$manifest"
  for folder in lib/luster share/luster share/doc/luster; do
    [ ! -d "$root/$folder" ] || find "$root/$folder" -type d -empty -delete
  done
}

case $1 in
  install)
    build=$2 player=${3:-$2/luster-web}
    [ ! -f "$manifest" ] || remove_files
    install_files
    printf 'Installed %s\n' "$root/bin/luster"
    case ${DESTDIR:+staged}:$PATH: in
      staged* | *:"${prefix%/}/bin":*) ;;
      *) printf 'To run it as "luster", add %s to your PATH.\n' "${prefix%/}/bin" ;;
    esac
    ;;
  uninstall)
    if [ -f "$manifest" ]; then
      remove_files
      printf 'Removed Luster from %s\n' "$root"
    else
      printf 'Nothing to remove: "make install" has put nothing in %s\n' "$root"
    fi
    ;;
esac
