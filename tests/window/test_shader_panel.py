"""The Shader panel, driven by real clicks."""

import re

from desktop import desktop, wait_for, windowed
from harness import near
from inspector import Inspector

__all__ = ["desktop", "windowed"]

SIZE = ("--size", "900x420")
SHADER = """uniform float count;
void main() {
  float across = gl_FragCoord.x, sum = 0.0;
  for (int i = 1; i <= 5; i++)
    sum += float(i);
  if (across > 450.0)
    sum = 0.0;
  float seen = count;
  gl_FragColor = vec4(0.2, 0.4, 0.6, 1);
}"""
SKETCH = """local shader = gfx.load_shader("a.frag")
clicks, count = 0, 0
function update()
  count = count + 1
  if input.pressed("mouse_left") then clicks = clicks + 1 end
end
function draw()
  gfx.rect(0, 0, 900, 420)
  gfx.effect(shader, {count = count})
end"""


def click(window, x, y):
    window.move_mouse(x, y)
    window.desktop.xdotool("click", "--delay", 4, 1)


def pinned(windowed):
    window = windowed({"main.lua": SKETCH, "a.frag": SHADER}, *SIZE)
    inspector = Inspector(window).open("Shader")
    click(window, 100, 60)
    inspector.find("across = 100.5")
    return window, inspector


def test_a_click_pins_a_pixel_and_shows_its_lines_as_the_sketch_runs_and_is_saved(windowed):
    window, inspector = pinned(windowed)
    texts = inspector.texts()
    assert {"Pixel 100, 60", "shapes on the screen", "a.frag on the screen", "sum = 15", "if = false",
            "7 (did not run)     sum = 0.0;", "5     sum += float(i);"} <= set(texts)
    inspector.wait_to_lose(inspector.find(re.compile("^seen = ")).text)
    window.save("a.frag", "\n" + SHADER.replace("i <= 5", "i <= 6"))
    inspector.find("sum = 21")
    inspector.find("8 (did not run)     sum = 0.0;")
    assert window.eval("clicks") == "0"
    inspector.click("shapes on the screen")
    inspector.find(re.compile("uses the built-in shader"))
    inspector.click("Click to pin")
    click(window, 100, 60)
    window.wait_until("clicks", "1")


def test_it_follows_a_paused_save_and_a_rewind(windowed):
    window, inspector = pinned(windowed)
    window.step(10)
    window.command("seek 4")
    inspector.find("seen = 4")
    window.save("a.frag", SHADER.replace("= count", "= -count"))
    inspector.find("seen = -4")
    assert (window.eval("count"), window.status("frame")) == ("4", 4)


def test_a_value_is_shown_over_the_whole_picture_and_never_saved(windowed):
    window, inspector = pinned(windowed)
    window.step()
    inspector.click("Fit")
    inspector.click("across = 100.5", along=0.1)
    inspector.find("0.5")
    inspector.find("899.5")
    # The ramp starts nearly black, and a quarter of the way along it is indigo.
    window.wait_to_show({(0, 300): (8, 10, 41), (225, 300): (51, 51, 148)})
    assert near(window.picture().getpixel((0, 300)), (51, 102, 153))
    inspector.hover("sum = 15", along=0.8)
    wait_for(lambda: any(re.search(r"sum = \d+\nTurn \d of 5", text) for text in inspector.texts()))
    inspector.click("Back to the picture")
    window.wait_to_show({(0, 300): (51, 102, 153)})
