#!/bin/sh
# Packs a finished build as BUILD/luster_VERSION_ARCHITECTURE.deb. Run it from the top of the checkout.
# Usage: deb.sh BUILD PLAYER
set -eu
umask 022

build=$1
version=$("$build/luster" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# dpkg-shlibdeps expects this layout, and a debian/control even if it is empty.
stage=$work/debian/luster
mkdir -p "$stage/DEBIAN"
touch "$work/debian/control"

DESTDIR=$stage PREFIX=/usr sh packaging/install.sh install "$build" "$2" >/dev/null
(
  cd "$stage/usr"
  rm lib/luster/installed-files # dpkg keeps its own list
  strip lib/luster/luster lib/luster/luster-import lib/luster/luster-devices
  gzip -9n share/man/man1/luster.1
  mv share/zsh/site-functions share/zsh/vendor-completions
  cd share/doc/luster
  { cat LICENSE && echo && cat NOTICE; } >copyright
)

linked=$(cd "$work" && dpkg-shlibdeps -O "$stage/usr/lib/luster/luster" "$stage/usr/lib/luster/luster-import" \
  "$stage/usr/lib/luster/luster-devices")
# Debian 12's two builds of GLFW exclude each other, and either will do.
linked=$(echo "$linked" | sed -E 's/libglfw3(-wayland)?( \([^)]*\))?/libglfw3\2 | libglfw3-wayland\2/')
# The OpenGL driver is loaded at run time, where dpkg-shlibdeps cannot see it.
loaded=$(awk '$1 == "run" { printf ", %s", $2 }' tools/packages.txt)
# So are these two, when a sketch first needs them.
for package in kissfft-float liblo; do
  loaded="$loaded, $(dpkg -S "*/$(sh tools/find.sh file-of-$package)" | cut -d : -f 1)"
done

# GLFW loads the recommended X libraries if they are there, for monitors, cursors and raw mouse motion.
cat >"$stage/DEBIAN/control" <<END
Package: luster
Version: $version
Architecture: $architecture
Maintainer: The Luster authors
Installed-Size: $(du -sk --apparent-size "$stage/usr" | cut -f 1)
Depends: ${linked#shlibs:Depends=}$loaded
Recommends: ffmpeg, fonts-noto-color-emoji, libxcursor1, libxi6, libxrandr2
Section: graphics
Priority: optional
Description: Lua graphics playground with live reloading
 Luster puts OpenGL behind a Lua API. Save a script, shader, texture or model,
 and the running picture changes on the next frame. It also renders pictures
 with no display, video through ffmpeg, and web pages.
END
(cd "$stage" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

package=$build/luster_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$stage" "$package" >/dev/null
case $package in /*) ;; *) package=./$package ;; esac # or apt takes it for a package's name
printf 'Built the package. To install it: sudo apt-get install %s\n' "$package"
