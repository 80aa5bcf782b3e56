"""A take made by hand in a real window, with its uneven steps and a resize."""

from desktop import desktop, wait_for, windowed
from harness import render, run

__all__ = ["desktop", "windowed"]

SKETCH = """
app.window { width = 120, height = 90 }
local paper, distance = gfx.new_canvas(), 0
function update(step) distance = distance + step * 40 end
function draw()
  gfx.canvas(paper)
  gfx.color(math.random(), os.time() % 7 / 7, 1)
  if input.down("mouse_left") then gfx.circle(input.mouse(), distance % app.height, 6) end
  gfx.canvas()
  gfx.color(1, 1, 1)
  gfx.image(paper, 0, 0)
  gfx.circle(distance % app.width, app.time * 20 % app.height, 5)
end
"""


def test_an_export_and_another_window_show_what_was_seen(windowed, tmp_path):
    window = windowed(SKETCH)
    window.wait_until("app.width == 120")
    window.move_mouse(30, 20)
    window.desktop.xdotool("mousedown", 1)
    window.wait_until("input.down('mouse_left')")
    window.wait_for_frames()
    window.resize(141, 77)
    window.wait_until("app.width == 141")
    window.move_mouse(100, 20)
    window.wait_for_frames()
    window.desktop.xdotool("mouseup", 1)
    window.step()
    seen, frames = window.picture(), window.command("save-take a.take")["frames"]
    window.close()
    assert len(seen.getcolors(141 * 77)) > 10
    assert render("main.lua", "--take", "a.take", cwd=tmp_path).tobytes() == seen.tobytes()
    assert "own" in run("main.lua", "--take", "a.take", "--fps", 30, cwd=tmp_path, status=1).stderr

    window.desktop.reset()
    again = windowed(SKETCH, "--take", "a.take")
    wait_for(lambda: again.status("frame") > frames)
    again.command(f"seek {frames - 1}")
    again.step()
    assert again.picture().tobytes() == seen.tobytes()
