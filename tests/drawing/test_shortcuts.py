"""The drawing that is saved: circles and dots cut from quads, samples left unused, and the far sides of solids."""

import math

import numpy as np
import pytest

from harness import render, supports, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

SIDE = 64


def reds(body, *options, top=""):
    write(".", {"main.lua": f"{top}\nfunction draw() {body} end"})
    return np.asarray(render("main.lua", "--size", f"{SIDE}x{SIDE}", *options))[:, :, 0] / 255


def true_coverage(is_inside):
    """Each pixel's share of 16 by 16 points."""
    x, y = np.meshgrid(*2 * [(np.arange(16 * SIDE) + 0.5) / 16])
    return is_inside(x, y).reshape(SIDE, 16, SIDE, 16).mean(axis=(1, 3))


def in_ellipse(centre_x, centre_y, wide, tall, angle=0):
    def is_inside(x, y):
        x, y, cosine, sine = x - centre_x, y - centre_y, math.cos(angle), math.sin(angle)
        return ((x * cosine + y * sine) / wide) ** 2 + ((y * cosine - x * sine) / tall) ** 2 <= 1
    return is_inside


@pytest.mark.parametrize("first", ["", "gfx.rect(-9, -9, 1, 1)"], ids=["alone", "among triangles"])
@pytest.mark.parametrize("body, shape", [
    ("gfx.circle(30.3, 31.8, 15.4)", (30.3, 31.8, 15.4, 15.4)),
    ("gfx.circle(30.5, 31.5, 2.2)", (30.5, 31.5, 2.2, 2.2)),
    ("gfx.translate(31, 33) gfx.rotate(0.6) gfx.ellipse(0, 0, 15, 6)", (31, 33, 15, 6, 0.6)),
    ("gfx.translate(31, 33) gfx.scale(-1400, 700) gfx.circle(0, 0, 0.01)", (31, 33, 14, 7)),
])
def test_a_round_edge_is_truer_than_four_samples_can_be(first, body, shape):
    assert np.abs(reds(f"{first} {body}") - true_coverage(in_ellipse(*shape))).max() < 0.09


def test_with_one_sample_a_circle_has_the_pixels_whose_centres_it_holds():
    x, y = np.meshgrid(*2 * [np.arange(SIDE) + 0.5])
    assert (reds("gfx.circle(30.3, 31.8, 15.4)", "--samples", 1) == in_ellipse(30.3, 31.8, 15.4, 15.4)(x, y)).all()


@pytest.mark.parametrize("top, body", [
    ("app.window { clear = false }", "gfx.circle(30, 32, 12)"),
    ("", "for i = 0, 200 do gfx.circle(30 + i / 4000, 32, 12) end"),
    ("", "gfx.color(1, 1, 1, 30) gfx.circle(30, 32, 12)"),
], ids=["over frames", "in a stroke", "with too much alpha"])
def test_circles_that_pile_up_keep_a_smooth_edge(top, body):
    picture = reds(body, "--frame", 60, top=top)
    assert ((picture > 0.1) & (picture < 0.9)).sum() > 40


def test_a_pie_leaves_no_rim_under_its_slice():
    assert reds("gfx.circle(32, 32, 28) gfx.color(0) gfx.arc(32, 32, 28, 0, math.pi)")[33:].sum() < 4


@pytest.mark.parametrize("wide, tall", [(0.6, 0.6), (28, 0.7), (28, 3)])
def test_small_and_thin_ellipses_keep_their_area(wide, tall):
    body = f"for i = 1, 7 do gfx.ellipse(32 + i / 7, 8.13 * i, {wide}, {tall}) end"
    assert reds(body).sum() == pytest.approx(7 * math.pi * wide * tall, rel=0.2)


def test_a_polygon_with_no_width_of_its_own_shows_beside_a_circle():
    body = """gfx.circle(-9, -9, 3) gfx.rotate(math.pi / 2, 0, 1, 0)
        gfx.polygon { { 0, 10, 10 }, { 0, 10, 30 }, { 0, 30, 30 }, { 0, 30, 10 } }"""
    assert reds(body).sum() == pytest.approx(400, abs=1)


def test_a_circle_over_the_whole_of_a_clear_canvas_leaves_its_corners_clear():
    body = """gfx.canvas(sheet) gfx.clear() gfx.color(0, 0, 0) gfx.circle(15, 15, 15.5)
        gfx.canvas() gfx.clear(1) gfx.color() gfx.image(sheet, 0, 0)"""
    picture = reds(body, top="sheet = gfx.new_canvas(30, 30, { samples = 4 })")
    assert (picture[0, 0], picture[15, 15]) == (1, 0)


@pytest.mark.parametrize("size", [0.5, 1, 2.5, 6, 30])
def test_a_dot_gives_the_same_light_wherever_it_lies(size):
    top = f"dot = gfx.new_particles {{ rate = 0, speed = 0, size = {size}, colors = 1 }} dot:emit(1)"
    lights = [reds(f"gfx.translate({x}, {y}) gfx.draw(dot)", top=top).sum()
              for x, y in [(32.5, 32.5), (32.2, 32.7), (32.4, 32.15)]]
    assert lights == pytest.approx([math.pi * (0.477 * size) ** 2] * 3, rel=0.4 if size <= 1 else 0.08)


@pytest.mark.parametrize("size", [1, 2.5, 6])
def test_a_dot_is_the_same_after_a_triangle(size, pytestconfig):
    if pytestconfig.getoption("driver") == "zink":
        pytest.skip("zink on lavapipe shifts a point on a multisampled target, even with multisampling off")
    top = f"dot = gfx.new_particles {{ rate = 0, speed = 0, size = {size}, colors = 1 }} dot:emit(1)"
    body = "gfx.translate(32.2, 32.7) gfx.draw(dot)"
    assert np.abs(reds(f"gfx.rect(-9, -9, 1, 1) {body}", top=top) - reds(body, top=top)).max() < 0.005


# Their shared edge would show the background if each were blended by its coverage.
HALVES = "gfx.polygon { 8, 8, 56, 12, 8, 56 } gfx.polygon { 56, 12, 56, 56, 8, 56 }"
BEFORE = {
    "a clear": "gfx.clear(0.2)",
    "part of a clear": "gfx.clear(0.1) gfx.scissor(0, 0, 30, 30) gfx.clear(0.4) gfx.scissor()",
    "circles": "gfx.clear(0.2) gfx.color(0.6) gfx.circle(6, 30, 9) gfx.stats() gfx.circle(61.3, 1, 5) gfx.color()",
    "a wash": "gfx.color(0.5, 0.3) gfx.rect(0, 0, 64, 64) gfx.circle(5, 50, 9) gfx.color()",
    "text": "gfx.clear(0.2) gfx.text('Ay', 40, 48)",
    "an effect": "gfx.clear(0.5) gfx.line(0, 3, 64, 5) gfx.effect('vignette')",
    "two effects": "gfx.clear(0.5) gfx.effect('vignette') gfx.effect('blur')",
    "a viewport": "gfx.clear(0.2) gfx.viewport(0, 40, 20, 20) gfx.circle(32, 32, 30) gfx.viewport()",
    "an image": "gfx.image(gfx.new_texture(1, 1, { pixels = { 0.3, 0, 0, 1 } }), 0, 0, 64, 64)",
}


@pytest.mark.parametrize("before", BEFORE.values(), ids=BEFORE)
def test_triangles_get_samples_and_keep_what_came_before(before):
    under, cover = reds(before), reds(HALVES)
    assert cover[16:52, 12:52].min() == 1 and ((cover > 0) & (cover < 1)).sum() > 20
    assert np.abs(reds(f"{before} {HALVES}") - (cover + (1 - cover) * under)).max() < 0.006


def test_depth_outlasts_an_effect_and_is_cleared_each_time():
    body = """gfx.depth("less") gfx.translate(0, 0, 5 - app.frame) gfx.color(0.2 * app.frame) gfx.rect(0, 0, 32, 64)
        gfx.effect("vignette", { amount = 0 }) gfx.translate(0, 0, -1) gfx.color(1) gfx.rect(0, 0, 64, 64)"""
    picture = reds(body, "--frame", 2)
    assert (picture[9, 9], picture[9, 50]) == (0.4, 1)


def test_a_shader_that_asks_for_samples_gets_them():
    if not supports("tessellation"):
        pytest.skip("it needs OpenGL 4.0")
    code = "#version 400\\nout vec4 color; void main() { color = vec4(gl_SampleID == 0); }"
    top = f"each = gfx.new_shader {{ fragment = '{code}' }}"
    assert reds("gfx.effect(each)", top=top) == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize("frame", [20, 45, 70])
def test_a_seek_paints_the_same_picture_again(live, frame):
    session = live("""app.window { clear = false }
        function draw()
          gfx.color(math.random(), 0.5, 1, 0.7)
          gfx.circle(math.random(64), math.random(48), 4.4)
          if app.frame % 30 == 10 then gfx.line(0, math.random(48), 64, math.random(48)) end
          if app.frame % 30 == 0 then gfx.effect("blur") end
        end""")
    session.step(frame)
    first = session.picture().tobytes()
    session.step(200)
    session.command(f"seek {frame}")
    assert session.picture().tobytes() == first


SOLIDS = {
    "outside": "gfx.rotate(0.7, 1, 2, 0) gfx.cube(2) gfx.torus(1.4, 0.3)",
    "mirrored": "gfx.scale(-1, 1, 1) gfx.rotate(0.7, 1, 2, 0) gfx.cone(1, 2) gfx.sphere(-0.8)",
    "inside": "gfx.cube(20)",
    "cut open": "gfx.translate(0, 0, 4) gfx.rotate(0.5, 0, 1, 0) gfx.cylinder(1, 1)",
    "inside out": "gfx.rotate(1, 1, 0, 0) gfx.torus(1.4, -0.4)",
    "casting shadows": """gfx.ortho(-4, 4, 4, -4, 0.1, 50) gfx.depth("less") gfx.shadows(function()
        gfx.push() gfx.rotate(0.7, 1, 2, 0) gfx.cube(2) gfx.torus(2, 0.4) gfx.pop()
        gfx.translate(0, 0, -2) gfx.rotate(math.pi / 2, 1, 0, 0) gfx.plane(8) end)""",
    "with no depth writes": "gfx.depth('less', { write = false }) gfx.rotate(0.7, 1, 2, 0) gfx.cube(2)",
}


@pytest.mark.parametrize("solids", SOLIDS.values(), ids=SOLIDS)
def test_leaving_out_a_solids_far_side_changes_nothing(solids):
    camera = "gfx.perspective(1, 1, 0.5, 50) gfx.look_at(0, 0, 5, 0, 0, 0)"
    # A stencil test that always passes keeps every face.
    whole = reds(f"{camera} gfx.stencil {{ test = 'always' }} {solids}")
    assert whole.max() > 0.25 and (np.abs(reds(f"{camera} {solids}") - whole) > 0.1).sum() <= 2
