"""Shaders from files: includes, macros, and where their errors and warnings point."""

import pytest

from harness import near, render, run, write

pytestmark = pytest.mark.drawing

COVER = "function draw() gfx.shader(shader) gfx.rect(0, 0, 8, 8) end\n"
LOAD = "local shader = gfx.load_shader('a.frag')\n" + COVER
LOAD_PAIR = "local shader = gfx.load_shader('a.vert', 'a.frag')\n" + COVER
VERTEX = "attribute vec4 a_position;\nuniform mat4 u_mvp;\nvoid main() { gl_Position = u_mvp * a_position; }\n"
FRAGMENT = "void main() { gl_FragColor = vec4(0.8, 0.4, 0.2, 1.0); }\n"
INK = (204, 102, 51, 255)


def colour(folder, files, *options):
    write(folder, files)
    return render("main.lua", "--size", "8x8", *options, cwd=folder).getpixel((2, 2))


def messages(folder, files, status):
    write(folder, files)
    return run("render", "main.lua", "--size", "8x8", "--frame", 2, "-o", "out.png", cwd=folder, status=status).stderr


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_a_pair_of_files(tmp_path, saved):
    assert near(colour(tmp_path, {"main.lua": LOAD_PAIR, "a.vert": saved(VERTEX), "a.frag": saved(FRAGMENT)}), INK)


def test_includes_are_relative_to_the_file_that_names_them(tmp_path):
    assert near(colour(tmp_path, {
        "main.lua": LOAD,
        "a.frag": '#include "lib/ink.glsl"\nvoid main() { gl_FragColor = ink(); }',
        "lib/ink.glsl": '#include "red.glsl"\nvec4 ink() { return vec4(RED, 0.4, 0.2, 1.0); }',
        "lib/red.glsl": "const float RED = 0.8;",
        "red.glsl": "const float RED = 0.1;",
    }), INK)


@pytest.mark.parametrize("from_string", [False, True])
def test_include_folders_and_macros(tmp_path, from_string):
    text = '#include "red.glsl"\n#ifdef ON\nvoid main() { gl_FragColor = vec4(RED, GREEN, 0.2, 1.0); }\n#endif\n'
    main = f"local shader = gfx.new_shader {{ fragment = [[{text}]] }}\n{COVER}" if from_string else LOAD
    files = {"main.lua": main, "a.frag": text, "far/red.glsl": "const float RED = 0.8;"}
    assert near(colour(tmp_path, files, "-I", "far", "-D", "ON", "-D", "GREEN=0.4", "-D", "TINT=0", "-D", "LIT"), INK)


BROKEN = "void main() {\n  gl_FragColor = oops;\n}\n"
FAULTS = {
    "fragment": ({"a.frag": "// one\n\n" + BROKEN}, "a.frag:4"),
    "versioned": ({"a.frag": "#version 330 core\nout vec4 o;\nvoid main() {\n  o = oops;\n}\n"}, "a.frag:4"),
    "vertex": ({"main.lua": LOAD_PAIR, "a.vert": "void main() {\n\n  gl_Position = oops;\n}", "a.frag": FRAGMENT},
               "a.vert:3"),
    "in an include": ({"a.frag": '\n\n\n#include "lib/b.glsl"\n', "lib/b.glsl": BROKEN}, "lib/b.glsl:2"),
    "after an include": ({"a.frag": '#include "b.glsl"\n' + BROKEN, "b.glsl": "\n" * 20}, "a.frag:3"),
    "missing include": ({"a.frag": '\n#include "oops.glsl"\n' + FRAGMENT}, "a.frag:2"),
    "long string": ({"main.lua": f"\nlocal text = [[\n{BROKEN}]]\n\ngfx.new_shader {{ fragment = text }}"},
                    "main.lua:4"),
    "second string": ({"main.lua": f"gfx.new_shader {{ vertex = [[\n{VERTEX}]], fragment = [[{BROKEN}]] }}"},
                      "main.lua:6"),
    "string in a module": ({"main.lua": "gfx.new_shader { fragment = dofile 'b.lua' }",
                            "b.lua": f"\n\nreturn [[{BROKEN}]]"}, "b.lua:4"),
    "joined strings": ({"main.lua": f"local body = [[\n{BROKEN}]]\ngfx.new_shader {{ fragment = '// a\\n' .. body }}"},
                       "main.lua:3"),
}


@pytest.mark.parametrize("files, place", FAULTS.values(), ids=FAULTS)
def test_an_error_names_the_true_file_and_line(tmp_path, files, place):
    first_line = messages(tmp_path, {"main.lua": LOAD, **files}, 1).splitlines()[0]
    assert first_line.startswith(f"{place}: error: ") and "oops" in first_line


def test_stages_that_disagree_are_an_error(tmp_path):
    log = messages(tmp_path, {
        "main.lua": LOAD_PAIR,
        "a.vert": "varying vec2 shade;\nvoid main() { shade = vec2(1.0); gl_Position = vec4(1.0); }",
        "a.frag": "varying vec4 shade;\nvoid main() { gl_FragColor = shade; }",
    }, 1)
    assert log.startswith("a.frag:") and "shade" in log


def test_an_unknown_uniform_warns_once_and_a_dropped_one_never(tmp_path):
    log = messages(tmp_path, {
        "main.lua": "local shader = gfx.load_shader('a.frag')\n"
                    "function draw()\n shader:set('sped', app.frame)\n shader:set('speed', 1)\nend",
        "a.frag": "uniform float speed;\n" + FRAGMENT,
    }, 0)
    assert log == "main.lua:3: warning: the shader has no uniform 'sped' (did you mean 'speed'?)\n"


def test_values_outlive_a_reload(live):
    session = live({
        "main.lua": "shader = gfx.load_shader('a.frag')\n" + COVER,
        "a.frag": "uniform float red, green;\nvoid main() { gl_FragColor = vec4(red, 0.0, 0.0, 1.0); }",
    })
    session.eval("shader:set { red = 0.8, green = 0.4 }")
    session.step()
    session.save("a.frag", "uniform float red, green;\nuniform float blue; // = 0.2\n"
                           "void main() { gl_FragColor = vec4(red, green, blue, 1.0); }")
    session.step()
    assert near(session.picture().getpixel((2, 2)), INK)
