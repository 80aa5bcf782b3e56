#!/bin/sh
# Packs a finished Windows build as BUILD/luster-windows.zip. Run it from the top of the checkout.
# Usage: zip.sh BUILD SOURCE_FOLDER LIBRARY...
set -eu

build=$1 sources=$2
shift 2
root=$build/zip/luster
rm -rf "$build/zip" "$build/luster-windows.zip"
mkdir -p "$root/licenses"

cp "$build"/luster.exe "$build"/luster-import.exe "$build"/luster-devices.exe share/luster.d.lua "$root"
# The examples, and the manual with all that it links to.
find scripts shaders/examples shaders/effects shaders/include docs README.md CHANGELOG.md LICENSE NOTICE \
  tools/packages.txt -type f ! -name '.*' ! -name '*~' -exec cp --parents -t "$root" {} +
cp -RL "$build/../web/luster-web" "$root"

# Debian's record of a package names its authors and terms, and points to the common licences for long texts.
cp packaging/windows-libraries.txt "$root/licenses/README.txt"
for library; do
  cp "$sources/$library/debian/copyright" "$root/licenses/$library.txt"
  sed '1!d; s/).*/)/' "$sources/$library/debian/changelog"
done >>"$root/licenses/README.txt"
for package in libcglm-dev libstb-dev libxxhash-dev libimath-dev libutfcpp-dev nlohmann-json3-dev mingw-w64-common \
  gcc-mingw-w64-base; do
  cp "/usr/share/doc/$package/copyright" "$root/licenses/${package%-dev}.txt"
  dpkg-query --show --showformat='${Package} (${Version})\n' "$package"
done >>"$root/licenses/README.txt"
for licence in Apache-2.0 CC0-1.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3; do
  cp "/usr/share/common-licenses/$licence" "$root/licenses/$licence.txt"
done

cd "$build/zip"
find luster -type f | sort | zip -qX -@ ../luster-windows.zip
cd .. && rm -rf zip
