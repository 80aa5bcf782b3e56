"""Code written for LÖVE or OpenGL gets the cause, and the way on."""

import pytest

from harness import run, write

PAGE = "docs/porting.md"
EFFECT = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return Texel(t, uv) * c; }"
POSITION = "vec4 position(mat4 transform, vec4 vertex) { return transform * vertex; }"


@pytest.fixture
def complaint(tmp_path):
    def check(source):
        write(tmp_path, {"main.lua": source, "love.glsl": EFFECT})
        return run("check", "main.lua", "--size", "16x16", cwd=tmp_path, status=1).stderr
    return check


@pytest.mark.parametrize("call", ["circle(%s, 9, 9, 5)", "rect(%s, 0, 0, 9, 9)", "ellipse(%s, 9, 9, 5, 3)",
                                  "arc(%s, 9, 9, 5, 0, 1)", "polygon(%s, 0, 0, 9, 0, 9, 9)",
                                  "polygon(%s, { 0, 0, 9, 0, 9, 9 })"])
@pytest.mark.parametrize("mode", ['"fill"', '"line"'])
def test_a_shape_s_mode_is_blamed(call, mode, complaint):
    found = complaint(f"gfx.{call % mode}")
    assert found.startswith("main.lua:1: error: bad argument #1") and f"leave out {mode}" in found


def test_text_that_reads_like_a_mode_is_not_blamed(complaint):
    assert "#2 to 'text' (number expected" in complaint("gfx.text('line', {}, 0)")


@pytest.mark.parametrize("source, origin", [
    ("function love.draw() end", "LÖVE"), ("local lg = love.graphics", "LÖVE"),
    ("glBegin(GL_TRIANGLES)", "OpenGL"), ("gl.Begin()", "OpenGL"), ("gluLookAt()", "OpenGL"),
    (f"gfx.new_shader{{ fragment = '{EFFECT}' }}", "LÖVE"), (f"gfx.new_shader{{ vertex = '{POSITION}' }}", "LÖVE"),
    ("gfx.load_shader('love.glsl')", "LÖVE"), ("gfx.effect('love.glsl')", "LÖVE"),
    ("gfx.new_shader{ fragment = 'uniform sampler2D t; void main() { gl_FragColor = Texel(t, vec2(0)); }' }", "LÖVE"),
    ("gfx.new_shader{ fragment = 'extern number n; void main() { gl_FragColor = vec4(n); }' }", "LÖVE"),
])
def test_a_port_is_sent_to_the_porting_page(source, origin, complaint):
    found = complaint(source)
    assert origin in found and PAGE in found


@pytest.mark.parametrize("source", ["glow()", "glue.x = 1", "lovely.x = 1"])
def test_other_missing_names_are_not(source, complaint):
    found = complaint(source)
    assert "a nil value" in found and PAGE not in found


def test_nor_is_a_shader_with_a_texel_of_its_own(complaint):
    found = complaint("gfx.new_shader{ fragment = 'vec4 Texel; void main() { gl_FragColor = Texel * missing; }' }")
    assert "undeclared" in found and PAGE not in found


@pytest.mark.parametrize("theirs, ours", [
    ("return", "enter"), ("Return", "enter"), ("esc", "escape"), (" ", "space"), ("lctrl", "ctrl"), ("cmd", "super"),
    ("ArrowUp", "up"), ("left shift", "shift"), ("lmb", "mouse_left"), ("comma", ","), ("pageup", "page_up"),
])
def test_another_name_for_a_key_gets_ours(theirs, ours, complaint):
    assert f"(did you mean '{ours}'?)" in complaint(f"input.down('{theirs}')")
