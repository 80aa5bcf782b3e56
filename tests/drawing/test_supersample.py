"""`render --supersample`: the same picture, with each pixel the mean of many."""

import os

import numpy
import pytest

from harness import near, render, run, write
from videos import decode

pytestmark = pytest.mark.usefixtures("in_own_folder")

SKETCH = """
local layer, half = gfx.new_canvas(), gfx.new_canvas{ scale = 0.5 }
function draw()
  assert(app.width == 96 and app.height == 64)
  gfx.canvas(layer) gfx.clear(0.1, 0.2, 0.3, 1)
  gfx.color(0.8, 0.6, 0.2) gfx.rect(8, 8, app.width / 4, 16)
  gfx.line_width(4) gfx.line(4, 40, 40, 40)
  gfx.point_size(6) gfx.point(80, 50)
  gfx.color() gfx.text("Hi", 48, 2, 28)
  gfx.canvas(half) gfx.clear(0, 0, 0, 0) gfx.color(0.2, 0.7, 0.3) gfx.rect(4, 20, 20, 8)
  gfx.canvas() gfx.color() gfx.image(layer, 0, 0) gfx.image(half, 16, 28)
  %s
end
"""
# One pixel in each 3 by 3 block is red and solid, one is blue and half clear, and the rest are clear green.
SPECKS = """void main() {
  ivec2 at = ivec2(gl_FragCoord.xy) % 3;
  gl_FragColor = at == ivec2(0) ? vec4(0.8, 0, 0, 1) : at == ivec2(2, 1) ? vec4(0, 0, 0.6, 0.5) : vec4(0, 1, 0, 0);
}"""


def pixels(*arguments):
    return numpy.asarray(render(*arguments)).astype(float)


def block_means(picture, side):
    height, width, channels = picture.shape
    return picture.reshape(height // side, side, width // side, side, channels).mean(axis=(1, 3))


@pytest.mark.parametrize("times, ending, tolerance", [
    (2, "", 1.5),
    (3, "", 1.5),
    (2, "gfx.effect('blur', { radius = 4 })", 1),
    (3, "gfx.effect('pixelate', { size = 16 })", 1),
    (2, "gfx.effect('grain', { amount = 0.5, size = 4 })", 2),
    (2, "gfx.effect('edges', { thickness = 3 })", 6),
    (2, "gfx.effect('crt', { scanlines = 1 })", 3),
])
def test_a_sketch_keeps_its_composition(times, ending, tolerance):
    write(".", {"main.lua": SKETCH % ending})
    plain, fine = (pixels("main.lua", "--size", "96x64", "--supersample", each) for each in (1, times))
    assert fine.shape == (64, 96, 4)
    assert abs(fine - plain).mean() < tolerance


def test_the_size_that_a_sketch_asks_for_is_exact():
    write(".", {"main.lua": "app.window{ width = 33, height = 17 } print(app.width, app.height, app.density)"})
    assert run("render", "main.lua", "--supersample", 2, "--samples", 1, "-o", "a.png").stdout == "33\t17\t2.0\n"
    assert render("main.lua", "--supersample", 2, "--samples", 1).size == (33, 17)


@pytest.mark.parametrize("times", [2, 3, 7])
def test_a_shader_is_the_mean_of_a_larger_render(times):
    write(".", {"a.frag": "void main() { gl_FragColor = vec4(fract(v_uv.xyx * v_uv.yyx * 71.0), 1); }"})
    large = pixels("a.frag", "--size", f"{21 * times}x{13 * times}")
    fine = pixels("a.frag", "--size", "21x13", "--supersample", times, "-D", "side=2")
    assert abs(fine - block_means(large, times)).max() <= 0.51


def test_colour_is_weighted_by_alpha():
    write(".", {"a.frag": SPECKS})
    options = ["a.frag", "--size", "16x16", "--supersample", 3, "--transparent"]
    expected = (255 * 0.8 / 1.5, 0, 255 * 0.6 * 0.5 / 1.5, 255 * 1.5 / 9)
    assert abs(pixels(*options) - expected).max() <= 1
    run("render", *options, "--frames", "0:2", "-o", "a.webm")
    frames = decode("a.webm")
    assert frames.shape == (2, 16, 16, 4) and near(frames[1, 8, 8], expected, 6)


@pytest.mark.parametrize("options, cause", [
    (["--size", "20000x16"], "this driver takes 1 to"),
    (["--size", "1000x1000", "--max-gpu-memory", 100], "--max-gpu-memory raises it"),
])
def test_too_large_a_picture_is_refused(options, cause):
    write(".", {"main.lua": "print('ran')"})
    done = run("render", "main.lua", *options, "--supersample", 4, "-o", "a.png", status=1)
    assert f"{options[1]} is too large for --supersample 4" in done.stderr and cause in done.stderr
    assert done.stdout == "" and os.listdir() == ["main.lua"]
