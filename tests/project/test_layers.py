"""The floor plan: includes and calls run one way, only runtime/os calls the system, and state is kept in structs."""

import os
import posixpath
import re
import subprocess
from collections import Counter, namedtuple
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from harness import LUSTER

ROOT = Path(__file__).resolve().parents[2]

# Lowest first. A folder may use those on earlier lines, and not the others on its own line.
FLOOR_PLAN = """
    runtime/base
    runtime/os
    runtime/glsl
    runtime/glsl/es
    runtime/window runtime/gpu runtime/formats/image runtime/formats/font
    runtime/formats/video runtime/formats/model runtime/formats/lua runtime/formats/svg
    runtime/formats/take
    runtime/formats/osc
    runtime/glsl/rewrite
    runtime/dialects
    runtime/tuning
    runtime/render
    runtime/controllers
    runtime/sound
    runtime/assets
    runtime/scene
    runtime/draw
    runtime/draw/particles
    runtime/debug
    runtime/check
    runtime/session
    runtime/playback
    runtime/export
    runtime/export/page
    runtime/inspector/ui
    runtime/inspector
    runtime/commands
    bindings/lua
    bindings/host
    bindings/outside
    bindings/graph
    bindings/reload
    bindings/inspect
    bindings/libraries
    bindings/sketch
    runtime/import
    runtime/devices"""
RANKS = {folder: rank for rank, line in enumerate(FLOOR_PLAN.splitlines()) for folder in line.split()}
# These have a folder, but stand among the files outside it.
PARTS = {"runtime/dialects/shadertoy": "runtime/dialects", "runtime/gpu/webgl": "runtime/gpu"}

MOST_MODULES_IN_A_FOLDER = 22
MOST_MODULES_IN_A_CYCLE = 9

# The files that a port to another system replaces. The rest of runtime/os reaches the system through libuv.
PORT = "runtime/os/*/*.[ch]"
# A folder with one of these names is for that port alone, and belongs to the layer above it.
PORTS = ("linux", "windows", "web")

# The files that may include each third-party header.
OWNERS = {
    "uv.h": "runtime/os/*.c",
    "lua.h": "bindings/*",
    "lauxlib.h": "bindings/*",
    "lualib.h": "bindings/*",
    "glad/*": "runtime/gpu/*.c",
    "GLFW/*": "runtime/window/*",
    "EGL/*": "runtime/window/*",
    "wayland-client.h": "runtime/window/linux/wayland.c",
    "cglm/*": "runtime/base/matrix.c",
    "xxhash.h": "runtime/base/hash.c",
    "utf8proc.h": "runtime/base/utf8.c",
    "json*.h": "runtime/* bindings/sketch/web/main.c",
    "stb_*.h": "runtime/formats/image/*",
    "libexif/*": "runtime/formats/image/*",
    "webp/*": "runtime/formats/image/*",
    "zlib.h": "runtime/export/page/pack.c",
    "emscripten/*": "*/web/*.c",
    "png.h": "runtime/formats/image/image_save.c",
    "openexr.h": "runtime/formats/image/image_exr.c",
    "freetype/*": "runtime/formats/font/*",
    "hb-ft.h": "runtime/formats/font/*",
    "fribidi.h": "runtime/formats/font/text_runs.c",
    "hb.h": "runtime/formats/font/text_runs.c",
    "unilbrk.h": "runtime/formats/font/line_breaks.c",
    "fontconfig/*": "runtime/os/linux/fonts.c",
    "GL/glu.h": "runtime/base/tessellate.c",
    "tiny_gltf.h": "runtime/import/gltf_*",
    "draco/*": "runtime/import/gltf_accessors.cpp",
    "meshoptimizer.h": "runtime/import/gltf_accessors.cpp",
    "assimp/*": "runtime/import/*",
    "SDL.h": "runtime/devices/audio.c",
    "RtMidi.h": "runtime/devices/midi.cpp",
    "map": "*.cpp",
    "memory": "*.cpp",
    "lo/*": "runtime/formats/osc/*",
    "osc/*": "runtime/formats/osc/*",
    "kiss_*.h": "runtime/sound/fft.c runtime/os/web/libraries.c",
    "imgui*.h": "runtime/inspector/ui/*",
    "backends/imgui_*.h": "runtime/inspector/ui/ui_frame.cpp",
}

# Any file may include ISO C's headers, less signal.h and threads.h, and four whose functions only compute.
PURE_HEADERS = {name + ".h" for name in """
    assert ctype errno fenv float inttypes limits locale math setjmp stdalign stdarg stdatomic stdbool stddef stdint
    stdio stdlib stdnoreturn string time uchar wchar wctype
    getopt search strings""".split()}

# What any file may take from the C library. Opening files, the clock and the environment are left to runtime/os.
PURE_FUNCTIONS = set("""
    abort exit _Exit calloc malloc realloc free qsort bsearch abs labs llabs atoi atof
    strtod strtof strtol strtoll strtoul strtoull setlocale setjmp _setjmp longjmp
    isalnum isalpha isdigit isspace isupper islower isxdigit isprint ispunct iscntrl tolower toupper
    memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strerror strlen strncat strncmp strncpy
    strpbrk strrchr strspn strstr
    stdin stdout stderr fclose ferror fflush fgets fprintf fputc fputs fread fwrite printf putc putchar puts setvbuf
    snprintf sprintf sscanf vfprintf vsnprintf
    ldexp ldexpf frexp frexpf modf modff copysign copysignf scalbn

    bcmp memmem stpcpy strcasecmp strcasestr strncasecmp strnlen strsep strtok_r
    getopt_long optarg opterr optind optopt tdelete tfind tsearch

    __assert_fail __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __cxa_atexit __errno_location
    __stack_chk_fail __stack_chk_guard __tls_get_addr""".split())

# A C++ library's headers leave these in the files that include them.
LIBRARY_VARIABLE = re.compile("_ZSt|_ZZNK8tinygltf")

# What an object file defines for others, what it takes from others, and its writable variables.
Module = namedtuple("Module", "exports imports variables", defaults=((), (), ()))


def layer_of(path):
    folder = posixpath.dirname(path)
    if posixpath.basename(folder) in PORTS:
        folder = posixpath.dirname(folder)
    return PARTS.get(folder, folder)


def may_use(path, other):
    user, used = layer_of(path), layer_of(other)
    return user == used or user not in RANKS or used not in RANKS or RANKS[used] < RANKS[user]


def folder_faults(sources):
    modules = Counter(posixpath.dirname(path) for path in sources if not path.endswith(".h"))
    return ([f"{folder} has no rank" for folder in sorted(set(map(layer_of, sources)) - set(RANKS))]
            + [f"{folder} has {count} modules" for folder, count in modules.items()
               if count > MOST_MODULES_IN_A_FOLDER])


def includes(path, sources):
    for header in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', sources[path], re.MULTILINE):
        places = (posixpath.normpath(f"{folder}/{header}")
                  for folder in (posixpath.dirname(path), "runtime", "bindings"))
        yield next((place for place in places if place in sources), header)


def reach(start, neighbours):
    reached, pending = set(), [start]
    while pending:
        found = set(neighbours(pending.pop())) - reached
        reached |= found
        pending += found
    return reached


def header_fault(path, header):
    owner = next((owner for pattern, owner in OWNERS.items() if fnmatchcase(header, pattern)), PORT)
    is_owner = any(fnmatchcase(path, pattern) for pattern in owner.split())
    return None if header in PURE_HEADERS or is_owner else f"{path}: {header} belongs to {owner}"


def include_faults(sources):
    """Follows the project's own headers, so that none can hand a library to a file that does not own it."""
    direct = {path: set(includes(path, sources)) for path in sources}
    faults = []
    for path in sorted(sources):
        faults += [f"{path}: {header} is not in a lower layer" for header in sorted(direct[path])
                   if header in sources and not may_use(path, header)]
        foreign = reach(path, lambda header: direct.get(header, ())) - set(sources)
        faults += filter(None, (header_fault(path, header) for header in sorted(foreign)))
    return faults


def parse_module(table):
    """Names that start with two underscores or a dot are the compiler's, as for a sanitizer."""
    module = Module(set(), set(), [])
    for row in (line.split("|") for line in table.splitlines() if line.count("|") == 6):
        name, _, letter, kind, _, _, section = (cell.strip() for cell in row)
        if letter == "U":
            module.imports.add(name)
        elif letter in "TDBRC":
            module.exports.add(name)
        writable = re.match(r"\.t?(data|bss)|\*COM\*", section) and not section.startswith(".data.rel.ro")
        if writable and kind in ("OBJECT", "TLS") and not re.match(r"__|\.|_ZGV|DW\.|.*root_entry", name):
            module.variables.append(name)
    return module


def read_modules(object_files):
    """One nm reads them all, since it is slow to start where it loads LLVM's plugin."""
    tables = subprocess.check_output(["nm", "--format=sysv", *object_files], text=True,
                                     env={**os.environ, "LC_ALL": "C"})
    return [parse_module(table) for table in tables.split("\nSymbols from ")[1:]]


def calls(modules):
    """Maps each module to the others that it uses, and those to the names that it takes from them."""
    homes = {name: path for path, module in modules.items() for name in module.exports}
    graph = {path: {} for path in modules}
    for path, module in modules.items():
        for name in sorted(set(module.imports) & set(homes)):
            graph[path].setdefault(homes[name], []).append(name)
    return graph


def upward_calls(modules):
    return [f"{path} uses {', '.join(names)} of {other}" for path, used in calls(modules).items()
            for other, names in used.items() if not may_use(path, other)]


def long_cycles(modules):
    graph = calls(modules)
    reached = {path: reach(path, graph.get) for path in graph}
    cycles = {tuple(sorted(other for other in reached[path] if path in reached[other])) for path in graph}
    return [f"{len(cycle)} modules call each other: {' '.join(cycle)}" for cycle in sorted(cycles)
            if len(cycle) > MOST_MODULES_IN_A_CYCLE]


def system_calls(modules, c_library):
    def is_system(name, path):
        if name.startswith("uv_"):
            return layer_of(path) != "runtime/os"
        plain = re.sub(r"^__isoc\d+_|^__(?=\w+_chk$)|_chk$", "", name)
        return name in c_library and plain not in PURE_FUNCTIONS and not fnmatchcase(path, PORT)

    return [f"{path} calls {name}" for path, module in modules.items() for name in sorted(module.imports)
            if is_system(name, path)]


def loose_variables(modules):
    own = {path: sorted(name for name in module.variables if not LIBRARY_VARIABLE.match(name))
           for path, module in modules.items()}
    return [f"{path} has {', '.join(names)}" for path, names in own.items() if len(names) > 1]


def expect_none(faults):
    assert not faults, "\n" + "\n".join(faults)


@pytest.fixture(scope="module")
def sources():
    found = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
             for folder in ("runtime", "bindings") for path in sorted((ROOT / folder).rglob("*"))
             if path.suffix in (".c", ".h", ".cpp")}
    assert {"bindings/lua/args.c", "runtime/base/error.h"} <= set(found)
    return found


@pytest.fixture(scope="module")
def modules(sources):
    paths = [path for path in sources if not path.endswith(".h") and Path(path).parent.name not in PORTS[1:]
             and f"{posixpath.dirname(path)}/linux/{posixpath.basename(path)}" not in sources]
    objects = [Path(LUSTER).parent / Path(path).with_suffix(".o") for path in paths]
    found = dict(zip(paths, read_modules(objects), strict=True))
    if b".gnu.lto_" in (Path(LUSTER).parent / "runtime/base/root.o").read_bytes():
        pytest.skip("link-time optimisation leaves no machine code in the object files")
    assert "error_set" in found["runtime/base/error.c"].exports and found["runtime/base/root.c"].variables
    return found


@pytest.fixture(scope="module")
def c_library():
    """The names that the C library defines, some of which it keeps in a static part."""
    names = set()
    for library, options in (("libc.so.6", ["--dynamic"]), ("libc_nonshared.a", [])):
        path = subprocess.check_output(["cc", f"-print-file-name={library}"], text=True).strip()
        table = subprocess.check_output(["nm", "--defined-only", "--portability", *options, path], text=True)
        names |= set(re.findall(r"^\w+", table, re.MULTILINE))
    return names


def test_every_folder_is_ranked_and_small(sources):
    expect_none(folder_faults(sources))
    assert set(RANKS) == set(map(layer_of, sources))


def test_includes_point_down_and_each_library_has_an_owner(sources):
    expect_none(include_faults(sources))


def test_the_manual_has_the_same_floor_plan():
    rows = re.findall(r"^\| `((?:runtime|bindings)/[\w/]+)`", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    rows_of = [max((row for row in rows if f"{folder}/".startswith(f"{row}/")), key=len) for folder in RANKS]
    assert list(dict.fromkeys(rows_of)) == rows


def test_only_the_port_names_the_files_of_linux(sources):
    naming = [path for path, text in sources.items() if re.search(r'"/(proc|dev|sys)/', text)]
    assert naming and [path for path in naming if not fnmatchcase(path, PORT)] == []


def test_calls_point_down(modules):
    expect_none(upward_calls(modules))


def test_call_cycles_are_short(modules):
    expect_none(long_cycles(modules))


def test_only_os_calls_the_system(modules, c_library):
    expect_none(system_calls(modules, c_library))


def test_a_module_keeps_its_state_in_one_variable(modules):
    expect_none(loose_variables(modules))


def test_an_unranked_or_crowded_folder_is_found():
    assert folder_faults({"runtime/draw/misc/a.c": ""}) == ["runtime/draw/misc has no rank"]
    assert folder_faults({f"runtime/draw/{n}.c": "" for n in range(23)}) == ["runtime/draw has 23 modules"]


@pytest.mark.parametrize("path, include, fault", [
    ("runtime/base/a.c", '"draw/b.h"', "runtime/draw/b.h is not in a lower layer"),
    ("runtime/gpu/a.c", "<window/b.h>", "runtime/window/b.h is not in a lower layer"),
    ("runtime/session/a.c", '"../../bindings/lua/b.h"', "bindings/lua/b.h is not in a lower layer"),
    ("runtime/session/a.c", '"lua/b.h"', "bindings/lua/b.h is not in a lower layer"),
    ("runtime/session/a.c", "<lua.h>", "lua.h belongs to bindings/*"),
    ("runtime/draw/a.c", '"glad/gl.h"', "glad/gl.h belongs to runtime/gpu/*.c"),
    ("runtime/draw/a.c", '"window/leaky.h"', "EGL/egl.h belongs to runtime/window/*"),
    ("runtime/inspector/a.c", "<imgui.h>", "imgui.h belongs to runtime/inspector/ui/*"),
    ("runtime/base/a.c", "<uv.h>", "uv.h belongs to runtime/os/*.c"),
    ("runtime/os/a.h", "<uv.h>", "uv.h belongs to runtime/os/*.c"),
    ("runtime/os/a.c", "<unistd.h>", f"unistd.h belongs to {PORT}"),
    ("runtime/export/a.c", "<sys/stat.h>", f"sys/stat.h belongs to {PORT}"),
    ("bindings/host/a.c", "<signal.h>", f"signal.h belongs to {PORT}"),
])
def test_a_stray_include_is_found(path, include, fault):
    sources = {
        "bindings/lua/b.h": "",
        "runtime/draw/b.h": "",
        "runtime/window/b.h": "",
        "runtime/window/leaky.h": "#include <EGL/egl.h>",
        path: f"#include <stdio.h>\n# include {include}\n",
    }
    assert include_faults(sources) == [f"{path}: {fault}"]


@pytest.fixture
def compiled(tmp_path):
    def compile_module(code):
        subprocess.run(["cc", "-O2", f"-I{ROOT}/runtime", "-c", "-xc", "-o", tmp_path / "a.o", "-"],
                       input=code, text=True, check=True)
        return read_modules([tmp_path / "a.o"])[0]
    return compile_module


def test_an_upward_call_is_found_though_nothing_is_included(compiled):
    low, high = compiled("void high(void); void low(void) { high(); }"), compiled("void high(void) {}")
    assert upward_calls({"runtime/gpu/a.c": low, "runtime/draw/b.c": high}) == [
        "runtime/gpu/a.c uses high of runtime/draw/b.c"]
    assert upward_calls({"runtime/draw/a.c": low, "runtime/gpu/b.c": high}) == []


@pytest.mark.parametrize("size, found", [(9, 0), (10, 1)])
def test_a_long_cycle_is_found(size, found):
    ring = {f"runtime/draw/{n}.c": Module({f"f{n}"}, {f"f{(n + 1) % size}"}) for n in range(size)}
    assert len(long_cycles({**ring, "runtime/draw/caller.c": Module((), {"f0"})})) == found


def test_a_system_call_through_a_standard_header_is_found(compiled, c_library):
    module = compiled('#include <stdio.h>\nint uv_run(void);\nvoid f(char *s) { puts(s), popen(s, s), uv_run(); }')
    assert system_calls({"runtime/draw/a.c": module, "runtime/os/a.c": module, "runtime/os/linux/a.c": module},
                        c_library) == [
        "runtime/draw/a.c calls popen", "runtime/draw/a.c calls uv_run", "runtime/os/a.c calls popen"]


@pytest.mark.parametrize("extra, found", [
    ("", 0),
    ("int shared = 1;", 1),
    ("_Thread_local int own;", 1),
    ("int count(void) { static int calls; return ++calls; }", 1),
])
def test_a_loose_variable_is_found(compiled, extra, found):
    module = compiled('#include "base/root.h"\nconst char *const NAMES[] = {"a"};\nstatic struct { int a; } state;\n'
                      "ROOT_STATE(state, LIFETIME_RUN, NULL)\n" + extra)
    assert len(loose_variables({"runtime/draw/a.c": module})) == found
