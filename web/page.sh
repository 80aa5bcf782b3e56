#!/bin/sh
# Prints a page with the player in it. An export only has to append the sketch.
# Usage: page.sh player|editor BUILD
set -eu

version=$(sed -n 's/^#define LUSTER_VERSION "\(.*\)"/\1/p' runtime/session/options.h)
# The policy makes the browser refuse any request.
cat <<END
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Luster $version">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; \
style-src 'unsafe-inline'; img-src data:; media-src blob: mediastream:">
<title>Luster</title>
<link rel="icon" href="data:,">
<style>$(cat "$2/bundles/$1.css")</style>
$(cat "web/$1.html")
<script type="module">$(cat "$2/bundles/$1.js")</script>
<script id="runtime" type="application/octet-stream">$(gzip -9n <"$2/runtime.wasm" | base64 -w 0)</script>
<script id="notices" type="text/plain">
$(sed 's/</\&lt;/g' "$2/notices.txt")
</script>
END
