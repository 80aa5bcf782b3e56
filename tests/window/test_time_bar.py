"""Rewinding, looping and replaying with the mouse and keys, in a real window."""

import re

import pytest

from desktop import desktop, wait_for, windowed
from harness import run
from inspector import Inspector

__all__ = ["desktop", "windowed"]

BLUE, GOLD = (51, 102, 153), (204, 153, 51)
# At this rate the bar's ten seconds are 200 frames. `draw` paints a pixel further each time that it runs.
OPTIONS = ("--size", "560x240", "--fps", 20)
SKETCH = """
app.window{ samples = 1 }
local canvas = gfx.new_canvas(200, 10)
steps, draws, events = 0, 0, ""
function update()
  steps = steps + 1
  for _, name in ipairs{ "a", "b", "mouse_left" } do
    if input.pressed(name) then events = events .. "+" .. name .. app.frame end
    if input.released(name) then events = events .. "-" .. name .. app.frame end
  end
  mouse = input.mouse()
end
function draw()
  draws = draws + 1
  gfx.canvas(canvas)
  gfx.color(0.8, 0.6, 0.2)
  gfx.rect(draws - 1, 0, 1, 10)
  gfx.canvas()
  gfx.clear(0.2, 0.4, 0.6)
  gfx.color(1, 1, 1)
  gfx.image(canvas, 0, 0)
end
"""


def paused_at(windowed, frame, files=SKETCH):
    window = windowed(files, *OPTIONS)
    window.command("pause")
    window.command("restart")
    window.step(frame)
    return window


def wait_for_frame(window, least, most=None):
    wait_for(lambda: least <= window.status("frame") <= (most or least), lambda: window.command("status"))


def test_the_bar_rewinds_and_runs_on(windowed):
    window = paused_at(windowed, 100)
    inspector = Inspector(window).open()
    inspector.drag("Time", 0.45, 0.25)
    wait_for_frame(window, 47, 53)
    frame = window.status("frame")
    assert window.eval("steps") == str(frame)
    window.wait_to_show({(frame - 1, 5): GOLD, (frame, 5): BLUE})
    inspector.find("recorded")
    window.keys("shift+F7", "shift+F7")
    wait_for_frame(window, frame - 2)
    window.wait_to_show({(frame - 3, 5): GOLD, (frame - 2, 5): BLUE})
    inspector.drag("Time", 0.25, 1.02)
    window.wait_until("steps", "201")
    inspector.wait_to_lose("recorded")


def test_a_paused_redraw_leaves_no_trace(windowed):
    window = paused_at(windowed, 10)
    for red in 0, 1, 0:
        window.save("main.lua", SKETCH.replace("0.2, 0.4, 0.6", f"{red}, 0, 0"))
        window.wait_to_show({(5, 100): (255 * red, 0, 0), (11, 5): (255 * red, 0, 0)})
    window.step()
    assert window.eval("draws") == "11"
    window.wait_to_show({(10, 5): GOLD, (11, 5): (0, 0, 0)})


def test_a_click_takes_over_but_a_move_and_lusters_keys_do_not(windowed, desktop):
    window = paused_at(windowed, 5)
    for line in "press a", "mouse 7 7", "step 10", "release a", "step 10", "seek 7":
        window.command(line)
    window.move_mouse(30, 50)
    window.keys("alt", "shift+F7")
    wait_for_frame(window, 6)
    window.keys("F7")
    wait_for_frame(window, 7)
    assert window.eval("events .. ' ' .. mouse") == "+a5 7.0"
    desktop.xdotool("click", 1, "key", "F7")
    wait_for_frame(window, 8)
    assert window.eval("events .. ' ' .. mouse") == "+a5-a7+mouse_left7-mouse_left7 30.0"
    assert window.command("history")["recorded"] == 8


def test_the_lane_sets_and_clears_a_loop(windowed):
    window = paused_at(windowed, 100)
    inspector = Inspector(window).open()
    inspector.drag("Loop range", 0.3, 0.2)
    first, end = wait_for(lambda: window.command("history").get("loop"))
    assert (first, end) == pytest.approx((40, 60), abs=3)
    wait_for_frame(window, first + 8, end - 1)
    wait_for_frame(window, first, first + 7)
    inspector.drag("Loop range", 0.3, 0.4)
    wait_for(lambda: window.command("history")["loop"] == [first, pytest.approx(80, abs=3)])
    inspector.click("Loop range", 0.8)
    wait_for(lambda: "loop" not in window.command("history"))


def test_a_stroke_that_outlasts_a_turn_ends_the_loop(windowed):
    window = paused_at(windowed, 40)
    window.command("loop 5:25")
    window.move_mouse(50, 100)
    window.desktop.xdotool("mousedown", 1)
    window.wait_until("input.down('mouse_left')")
    window.command("resume")
    wait_for_frame(window, 30, 1000)
    assert "loop" not in window.command("history") and window.eval("events") == "+mouse_left5"
    window.desktop.xdotool("mouseup", 1)


def test_escape_cancels_a_replay_and_loses_nothing(windowed):
    window = paused_at(windowed, 100)
    window.eval("steps = 500")
    slow = "steps = steps + 2; for _ = 1, 1e7 do end"
    window.save("main.lua", SKETCH.replace("steps = steps + 1", slow))
    window.keys("shift+F5")
    wait_for_frame(window, 1, 99)
    window.keys("Escape")
    wait_for_frame(window, 100)
    assert window.eval("steps") == "500"
    window.save("main.lua", SKETCH.replace("steps + 1", "steps + 3"))
    Inspector(window).open().click("Replay")
    window.wait_until("app.frame .. ' ' .. steps", "100 300")


def test_the_button_saves_a_take(windowed, tmp_path):
    window = paused_at(windowed, 12)
    Inspector(window).open().click("Save take")
    wait_for((tmp_path / "luster-001.take").exists)
    window.save("main.lua", "function update() print(app.frame) end")
    played = run("render", "main.lua", "--take", "luster-001.take", "-o", "%03d.png", cwd=tmp_path)
    assert played.stdout.split() == list(map(str, range(12)))


def test_a_shader_without_feedback_is_scrubbed_and_then_follows_the_mouse(windowed):
    shader = "uniform float u_time; void main() { gl_FragColor = vec4(u_time / 10.0, 0, 0, 1); }"
    window = paused_at(windowed, 1, {"a.frag": shader})
    inspector = Inspector(window).open()
    inspector.drag("Time", 0.1, 1.02)
    window.wait_to_show({(5, 5): (255, 0, 0)})
    inspector.drag("Time", 0.9, -0.02)
    window.wait_to_show({(5, 5): (0, 0, 0)})
    inspector.find(re.compile("frame 0"))
    assert window.command("history")["recorded"] == 1
