"""Includes run one way, bindings -> app -> draw -> {gpu, media, platform} -> base, and each library has an owner."""

import posixpath
import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A layer may include itself and those of a lower rank.
RANKS = {
    "bindings": 4,
    "runtime/app": 3,
    "runtime/draw": 2,
    "runtime/import": 2,
    "runtime/gpu": 1,
    "runtime/media": 1,
    "runtime/platform": 1,
    "runtime/base": 0,
}

# The one file or folder that may include each third-party header.
OWNERS = {
    "lua.h": "bindings/",
    "lauxlib.h": "bindings/",
    "lualib.h": "bindings/",
    "glad/*": "runtime/gpu/",
    "GLFW/*": "runtime/platform/",
    "EGL/*": "runtime/platform/",
    "wayland-client.h": "runtime/window/wayland.c",
    "cglm/*": "runtime/base/matrix.c",
    "xxhash.h": "runtime/base/hash.c",
    "utf8proc.h": "runtime/base/utf8.c",
    "json.h": "runtime/",
    "stb_*.h": "runtime/media/",
    "freetype/*": "runtime/formats/font/typeface.c",
    "hb-ft.h": "runtime/formats/font/typeface.c",
    "fribidi.h": "runtime/formats/font/text_runs.c",
    "hb.h": "runtime/formats/font/text_runs.c",
    "libexif/*": "runtime/media/",
    "webp/*": "runtime/media/",
    "assimp/*": "runtime/import/",
    "malloc.h": "runtime/base/memory.c",
    "imgui*.h": "runtime/app/inspector/ui",
    "backends/imgui_*.h": "runtime/inspector/ui/ui_frame.cpp",
    "png.h": "runtime/formats/image/image_save.c",
}

# C's and POSIX's own headers, which any file may include.
STANDARD = {name + ".h" for name in """
    assert ctype dirent dlfcn endian errno fcntl fenv float fnmatch ftw getopt glob iconv inttypes libgen limits locale
    math poll pthread regex sched search setjmp signal spawn stdalign stdarg stdatomic stdbool stddef stdint stdio
    stdlib stdnoreturn string strings termios threads time uchar unistd wchar wctype""".split()}


def read_sources():
    return {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
            for folder in ("runtime", "bindings") for path in (ROOT / folder).rglob("*")
            if path.suffix in (".c", ".h", ".cpp")}


def layer_of(path):
    return next((layer for layer in RANKS if path.startswith(layer + "/")), None)


def resolve(path, header, sources):
    candidates = (posixpath.normpath(f"{folder}/{header}") for folder in (posixpath.dirname(path), "runtime"))
    return next((candidate for candidate in candidates if candidate in sources), None)


def reachable_includes(path, sources):
    """Follows the project's own headers, so that none can hand a library to a file that does not own it."""
    reached, pending = set(), [path]
    while pending:
        current = pending.pop()
        for header in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', sources[current], re.MULTILINE):
            own = resolve(current, header, sources)
            if own and own not in reached:
                pending.append(own)
            reached.add(own or header)
    return sorted(reached)


def include_fault(path, header, sources):
    if header in sources:
        layer, other = layer_of(path), layer_of(header)
        allowed = other == layer or (other and RANKS[other] < RANKS[layer])
        return None if allowed else "is not in a lower layer"
    if header in STANDARD or header.startswith("sys/"):
        return None
    owner = next((owner for pattern, owner in OWNERS.items() if fnmatchcase(header, pattern)), None)
    if not owner:
        return "has no owner"
    return None if path.startswith(owner) else f"belongs to {owner}"


def find_faults(sources):
    faults = []
    for path in sorted(sources):
        if not layer_of(path):
            faults.append(f"{path} is in no layer")
            continue
        for header in reachable_includes(path, sources):
            if fault := include_fault(path, header, sources):
                faults.append(f"{path}: {header} {fault}")
    return faults


def test_the_project_keeps_its_layers():
    sources = read_sources()
    assert {"bindings/lua/args.c", "runtime/base/error.h"} <= set(sources)
    assert find_faults(sources) == []


@pytest.mark.parametrize("path, include, fault", [
    ("runtime/base/a.c", '"draw/b.h"', "runtime/draw/b.h is not in a lower layer"),
    ("runtime/gpu/a.c", '<media/b.h>', "runtime/media/b.h is not in a lower layer"),
    ("runtime/app/a.c", '"../../bindings/b.h"', "bindings/b.h is not in a lower layer"),
    ("runtime/app/a.c", "<lua.h>", "lua.h belongs to bindings/"),
    ("runtime/draw/a.c", '"glad/gl.h"', "glad/gl.h belongs to runtime/gpu/"),
    ("runtime/draw/a.c", '"gpu/leaky.h"', "glad/gl.h belongs to runtime/gpu/"),
    ("runtime/gpu/a.c", "<EGL/egl.h>", "EGL/egl.h belongs to runtime/platform/"),
    ("bindings/a.c", "<GLFW/glfw3.h>", "GLFW/glfw3.h belongs to runtime/platform/"),
    ("runtime/base/a.c", "<cglm/cglm.h>", "cglm/cglm.h belongs to runtime/base/matrix.c"),
    ("runtime/app/inspector/panel_a.c", "<imgui.h>", "imgui.h belongs to runtime/app/inspector/ui"),
    ("runtime/media/a.c", "<unheard.h>", "unheard.h has no owner"),
])
def test_a_stray_include_is_found(path, include, fault):
    sources = {
        "bindings/b.h": "",
        "runtime/draw/b.h": "",
        "runtime/media/b.h": "",
        "runtime/gpu/leaky.h": "#include <glad/gl.h>",
        path: f"#include <stdio.h>\n# include {include}\n",
    }
    assert find_faults(sources) == [f"{path}: {fault}"]


def test_a_file_outside_the_layers_is_found():
    assert find_faults({"runtime/misc/a.c": ""}) == ["runtime/misc/a.c is in no layer"]
