"""Translucent strokes cover what opaque ones do, and cover it once. Large solids stay round."""

import numpy as np
import pytest

from harness import render, write


def drawn(folder, drawing, size="96x72", samples=1):
    write(folder, {"main.lua": f"function draw() {drawing} end"})
    return np.asarray(render("main.lua", "--size", size, "--samples", samples, cwd=folder))[..., 0].astype(int)


@pytest.mark.parametrize("shape", [
    "gfx.line { 10, 20, 80, 26, 10, 34 }",
    "gfx.line { 10, 30, 70, 30, 40, 30 }",
    "gfx.line { 20, 30, 50, 30, 52, 33, 49, 35, 53, 38, 20, 50 }",
    "gfx.circle(48, 36, 4)",
    "gfx.ellipse(48, 36, 30, 3)",
    "gfx.rect(20, 30, 50, 3)",
    "gfx.rect(20, 30, 50, 8, 4)",
    "gfx.arc(48, 36, 5, 0, 5)",
    "gfx.polygon { 15, 30, 80, 33, 25, 60, 48, 12, 66, 60 }",
    "gfx.perspective(1) gfx.line { vec3(-1, 0, -2), vec3(4, 0.4, -7), vec3(-1, 0.3, -3) }",
])
def test_a_translucent_stroke_is_even(shape, tmp_path):
    drawing = f"gfx.translate(0.013, 0.027) gfx.outline(true) gfx.line_width(16) {shape}"
    opaque, faint = drawn(tmp_path, drawing), drawn(tmp_path, "gfx.color(1, 0.4) " + drawing)
    assert (opaque == 255).sum() > 200
    # A pixel's centre may lie on a cut, to within the driver's precision.
    assert (abs(faint - 0.4 * opaque) > 2).sum() <= 2


def test_a_rectangle_thinner_than_its_outline_keeps_square_corners(tmp_path):
    expected = np.zeros((72, 96))
    expected[22:41, 12:78] = 255
    assert (drawn(tmp_path, "gfx.outline(true) gfx.line_width(16) gfx.rect(20, 30, 50, 3)") == expected).all()


def test_a_long_line_has_no_gaps_and_builds_up_where_it_crosses_itself(tmp_path):
    picture = drawn(tmp_path, """local points = {}
      for i = 0, 2000 do points[#points + 1] = vec2(8 + i * 0.04, 36) end
      for _, point in ipairs { vec2(88, 60), vec2(30, 60), vec2(30, 10) } do points[#points + 1] = point end
      gfx.color(1, 0.4) gfx.line_width(6) gfx.line(points)""")
    assert abs(picture[36, 34:88] - 102).max() <= 2 and abs(picture[36, 30] - 163) <= 2


@pytest.mark.parametrize("solid", ["gfx.sphere(1500)", "gfx.rotate(math.pi / 2, 1, 0, 0) gfx.torus(1490, 10)"])
def test_a_large_solid_is_round(solid, tmp_path):
    picture = drawn(tmp_path, f"gfx.light(false) gfx.translate(0, 1504) {solid}", "300x48", 4)
    tops = ((255 - np.maximum.accumulate(picture)) / 255).sum(axis=0)
    assert abs(tops - (1504 - np.sqrt(1500 ** 2 - (np.arange(300) + 0.5) ** 2))).max() < 0.6


@pytest.mark.parametrize("shape", ["gfx.rect(25, 30, 20, 10, 4)", "gfx.circle(48.3, 36.1, 5)",
                                   "gfx.ellipse(48, 36, 20, 3)"])
def test_a_wide_translucent_outline_has_no_specks(shape, tmp_path):
    drawing = f"gfx.outline(true) gfx.line_width(30) {shape}"
    opaque, faint = drawn(tmp_path, drawing, samples=4), drawn(tmp_path, "gfx.color(1, 0.5) " + drawing, samples=4)
    assert (opaque == 255).sum() > 800 and abs(faint[opaque == 255] - 128).max() <= 1
