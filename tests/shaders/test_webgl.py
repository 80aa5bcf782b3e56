"""`--webgl`, with which the desktop's driver keeps to what a page can do."""

import numpy as np
import pytest

import harness
from desktop_glsl import BLOCKS, CONVERTED, GREEN, REFUSED, shader
from harness import ASSERTING_SKETCHES, render, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")


@pytest.mark.parametrize("options", [[], ["--webgl"]], ids=["desktop", "webgl"])
@pytest.mark.parametrize("name", CONVERTED)
def test_desktop_glsl_is_converted(name, options):
    write(".", {"a.frag": shader(CONVERTED[name])})
    assert render("a.frag", "--size", "4x4", *options).getpixel((1, 1)) == GREEN


def test_blocks_and_locations_are_converted():
    write(".", {"main.lua": BLOCKS})
    assert render("main.lua", "--size", "4x4", "--webgl").getpixel((1, 1)) == GREEN


@pytest.mark.parametrize("text", REFUSED, ids=list(REFUSED.values()))
def test_what_cannot_be_converted_is_refused_with_its_line_and_a_fix(text):
    write(".", {"a.frag": shader(text)})
    assert render("a.frag", "--size", "4x4").getpixel((1, 1)) == GREEN
    first_line = run("render", "a.frag", "--webgl", "-o", "a.png", status=1).stderr.splitlines()[0]
    assert first_line.startswith("a.frag:3: error: ") and "WebGL 2" in first_line and REFUSED[text] in first_line


def test_the_oldest_glsl_is_no_way_round_a_refusal():
    write(".", {"a.frag": "uniform sampler2D t[2]; uniform int i;\n"
                          "void main() { gl_FragColor = texture2D(t[i], vec2(0)); }"})
    assert "a.frag:2: error: WebGL 2 has no" in run("render", "a.frag", "--webgl", "-o", "a.png", status=1).stderr


@pytest.mark.parametrize("text", ["bool ok() { return missing; }", "#error not yet\nbool ok() { return true; }"])
def test_a_plain_mistake_is_not_blamed_on_webgl(text):
    write(".", {"a.frag": shader(text)})
    desktop, webgl = (run("render", "a.frag", "-o", "a.png", *options, status=1).stderr
                      for options in ([], ["--webgl"]))
    assert webgl.splitlines()[0] == desktop.splitlines()[0] and "WebGL" not in webgl


@pytest.mark.parametrize("feature, call, name", [
    ("compute", "gfx.new_shader { compute = 'layout(local_size_x = 1) in; void main() {}' }", "compute shaders"),
    ("geometry", "gfx.new_shader { geometry = 'void main() {}' }", "geometry shaders"),
    ("tessellation", "gfx.new_shader { tess_evaluation = 'void main() {}' }", "tessellation shaders"),
    ("logic", "gfx.blend { logic = 'xor' }", "logic operations"),
    ("mixed_constants", "gfx.blend { src = 'constant_alpha', dst = 'one_minus_constant_color' }", "blending by"),
    ("clip_distance", "gfx.new_shader { vertex = 'void main() { gl_ClipDistance[0] = 1.0; }' }", "'gl_ClipDistance'"),
])
def test_what_webgl_lacks_is_reported_and_refused_by_name(feature, call, name):
    write(".", {"main.lua": f"print(gfx.supports('{feature}'))\n{call}"})
    done = run("render", "main.lua", "--webgl", "-o", "a.png", status=1)
    assert done.stdout == "false\n"
    assert done.stderr.startswith("main.lua:2: error: ") and f"WebGL 2 has no {name}" in done.stderr
    assert f'gfx.supports("{feature}")' in done.stderr


@pytest.mark.parametrize("sketch", ASSERTING_SKETCHES, ids=lambda path: path.stem)
def test_sketch_passes(sketch):
    assert run("render", sketch, "--webgl", "--size", "64x48", "--frame", 2, "-o", "a.png").stderr == ""


@pytest.mark.parametrize("drawing", [
    "gfx.line_width(5) gfx.draw(mesh('line_loop'))",
    "gfx.line_width(3) gfx.draw(mesh('lines', { 1, 3, 2, 4 }))",
    "gfx.line_width(4) gfx.cull('front') gfx.outline(true) gfx.draw(mesh('triangle_strip'))",
    "gfx.line_width(4) gfx.cull('front') gfx.outline(true) gfx.draw(mesh('triangle_fan'))",
    "gfx.point_size(300) gfx.translate(170, 0) gfx.draw(mesh('points'))",
    "gfx.line_width(3) for i = 1, 3 do gfx.translate(3, 0) gfx.draw(ring) end",
])
def test_wide_lines_and_wire_match_the_geometry_stage_s(drawing):
    write(".", {"main.lua": """
        local function mesh(mode, indices)
          return gfx.new_mesh({ a_position = { { 8, 8 }, { 50, 12 }, { 12, 40 }, { 44, 36 } },
            a_color = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 } } }, { mode = mode, indices = indices })
        end
        local ring = mesh('line_strip')
        function draw() %s end""" % drawing})
    desktop, webgl = (np.asarray(render("main.lua", "--size", "64x48", *options), int) for options in ([], ["--webgl"]))
    assert desktop[..., :3].any() and abs(desktop - webgl).max() <= 2


def test_a_page_needs_a_player_and_says_how_to_get_one(tmp_path, monkeypatch):
    write(".", {"main.lua": "", "bin/luster": harness.LUSTER.read_bytes()})
    (tmp_path / "bin/luster").chmod(0o755)
    monkeypatch.setattr(harness, "LUSTER", tmp_path / "bin/luster")
    assert "run `make web`" in run("render", "main.lua", "-o", "page.html", status=1).stderr
    assert not (tmp_path / "page.html").exists()
