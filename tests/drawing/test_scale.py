"""--scale: the same composition with more pixels."""

import numpy as np
import pytest

from harness import render, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

# The disc is painted once, where the mouse is, and is then only kept.
SKETCH = """
app.window { width = 40, height = 30, samples = 1 }
local paper = gfx.new_canvas()
function draw()
  assert(app.width == 40 and app.height == 30)
  gfx.canvas(paper)
  local x, y = input.mouse()
  if app.frame == 0 then gfx.circle(x + 10, y + 10, 8) end
  gfx.canvas()
  gfx.image(paper, 0, 0)
end
"""
SHADER = """
void mainImage(out vec4 color, vec2 at) {
  vec2 centre = iMouse.xy + vec2(10, -10) * iResolution.y / 30.0;
  color = vec4(distance(at, centre) < iResolution.y * 8.0 / 30.0);
}
"""
TAKE = """luster take 1
sketch %s
seed 0
start pixels=%s
frame pixels=%s mouse=12,5 down=mouse_left clicked_at=12,5 held_at=12,5 moved=1 clicked=1
frame
end 2 unchecked
"""


def expect_disc(levels, times, x, y, soft=False):
    assert levels.shape == (30 * times, 40 * times)
    rows, columns = np.indices(levels.shape) + 0.5
    beyond = np.hypot(columns - x * times, rows - y * times) - 8 * times
    assert (levels[beyond < -1] == 255).all() and (levels[beyond > 1] == 0).all()
    assert (len(np.unique(levels)) > 2) == soft


@pytest.mark.parametrize("scale, options", [(4, []), (2.5, ["--supersample", 3, "--transparent"])])
def test_a_canvas_is_sharp_at_the_new_size(scale, options):
    write(".", {"main.lua": SKETCH})
    picture = np.asarray(render("main.lua", "--frame", 1, "--size", "40x30", "--scale", scale, *options))
    expect_disc(picture[..., 3 if options else 0], scale, 10, 10, soft=bool(options))


@pytest.mark.parametrize("name, text, start, first, times", [
    ("main.lua", SKETCH, "50,50 density=1", "40,30", 3),
    ("main.lua", SKETCH, "100,100 density=2", "80,60", 6),
    ("main.glsl", SHADER, "40,30 density=1", "40,30", 3),
], ids=["sketch", "made on HiDPI", "shader"])
def test_a_take_keeps_its_mouse(name, text, start, first, times, tmp_path):
    write(".", {name: text, "a.take": TAKE % (f"{tmp_path.name}/{name}", start, first)})
    expect_disc(np.asarray(render(name, "--take", "a.take", "--scale", 3))[..., 0], times, 22, 15)


def test_a_bad_scale_is_refused():
    write(".", {"main.lua": ""})
    assert "from 1 to 32" in run("render", "main.lua", "--scale", 0, "-o", "a.png", status=2).stderr
    assert "luster render" in run("main.lua", "--scale", 2, status=2).stderr
