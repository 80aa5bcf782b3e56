#!/bin/sh
# Prints where this system keeps something that distributions name or place differently, or fails.
# Usage: find.sh lua | lua-package | lua-libraries | stb | cglm | imgui | file-of-PACKAGE | FONT.ttf
# LUA, LUA_PACKAGE, IMGUI and FONTS overrule the search.
set -u
exec 2>/dev/null

LUA_NAMES='lua5.4 lua-5.4 lua54 lua'

find_lua() {
  for name in ${LUA:-$LUA_NAMES}; do
    case $("$name" -v) in 'Lua 5.4'*) echo "$name" && return ;; esac
  done
  return 1
}

find_lua_package() {
  for name in ${LUA_PACKAGE:-$LUA_NAMES}; do
    pkg-config --exists "$name >= 5.4" "$name < 5.5" && echo "$name" && return
  done
  return 1
}

# A call from Lua into C is a quarter cheaper with Lua linked statically, so an archive is taken if there is one.
find_lua_libraries() {
  package=$(find_lua_package) || return
  folder=$(pkg-config --variable=libdir "$package")
  for flag in $(pkg-config --libs "$package"); do
    case $flag in -llua*) [ -f "$folder/lib${flag#-l}.a" ] && flag=$folder/lib${flag#-l}.a ;; esac
    echo "$flag"
  done
}

# Prints the folder of a header. Not every system gives a library of headers a pkg-config file, so the compiler is asked.
find_header() {
  for path in $(echo "#include <$2>" | ${CC:-cc} ${CPPFLAGS-} $(pkg-config --cflags "$1") -M -x c -); do
    case $path in */"$2") echo "${path%/*}" && return ;; esac
  done
  return 1
}

find_imgui() {
  if [ -n "${IMGUI-}" ]; then
    [ -f "$IMGUI/imgui.cpp" ] && echo "$IMGUI"
  else
    pkg-config --exists imgui && echo imgui
  fi
}

find_font() {
  for folder in "${FONTS:-/usr/share/fonts}" /usr/local/share/fonts "${HOME-}/.local/share/fonts"; do
    find -L "$folder" -name "$1" -type f | grep -m 1 '' && return
    [ -z "${FONTS-}" ] || break
  done
  return 1
}

# Prints the name by which a package's shared library is loaded.
find_library_file() {
  name=$(pkg-config --libs-only-l "$1" | cut -d ' ' -f 1)
  objdump -p "$(pkg-config --variable=libdir "$1")/lib${name#-l}.so" | awk '$1 == "SONAME" { print $2 }' | grep ''
}

case $1 in
  file-of-*) find_library_file "${1#file-of-}" ;;
  lua) find_lua ;;
  lua-package) find_lua_package ;;
  lua-libraries) find_lua_libraries ;;
  stb) find_header stb stb_image.h || find_header stb stb/stb_image.h ;;
  cglm) find_header cglm cglm/cglm.h ;;
  unistring) find_header libunistring unilbrk.h ;;
  meshoptimizer) find_header meshoptimizer meshoptimizer.h ;;
  imgui) find_imgui ;;
  *) find_font "$1" ;;
esac
