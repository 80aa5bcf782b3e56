"""The real window on Wayland. These need Sway and a GLFW that speaks Wayland, so `make test-drivers` runs them."""

import re
import signal
import time

import pytest

from compositor import SCREEN, compositor, on_wayland, open_compositor, open_window
from desktop import wait_for
from goldens import FPS, FRAME, GOLDEN_REDUCTION, NAMES, RENDER_SIZE, SCRIPTS, alike, golden, skip_if_unsupported
from harness import ASSERTING_SKETCHES, PATIENCE, run

pytestmark = pytest.mark.wayland

__all__ = ["compositor", "on_wayland"]

BLUE, GOLD, GREEN = (51, 102, 153), (204, 153, 51), (51, 153, 102)
# The corner is painted once, so it is the right size only if the top level had the right density.
CORNER = """
app.window{ width = 241, height = 181, samples = 1 }
local corner = gfx.new_canvas()
gfx.canvas(corner) gfx.color(0.8, 0.6, 0.2) gfx.rect(0, 0, 40, 20)
function facts() return ("%gx%g at %g"):format(app.width, app.height, app.density) end
at_top_level, seen = facts(), {}
function draw()
  if facts() ~= seen[#seen] then seen[#seen + 1] = facts() end
  gfx.clear(0.2, 0.4, 0.6)
  gfx.image(corner, 0, 0)
end
"""
SCALES = pytest.mark.parametrize("scale", [1, 2])


def assert_shows_corner(window, width, height, scale=1):
    window.wait_for_size(width, height)
    window.wait_until("facts()", f"{width}x{height} at {scale}")
    right, bottom = 40 * scale, 20 * scale
    window.wait_to_show({(right - 1, bottom - 1): GOLD, (right, 1): BLUE, (1, bottom): BLUE,
                         (width * scale - 1, height * scale - 1): BLUE})
    window.wait_for_frames(6)
    assert window.size() == (width, height) and not re.search("warning|error", window.log)
    assert window.shown().tobytes() == window.picture().convert("RGB").tobytes()


@SCALES
def test_the_size_and_density_hold_from_the_top_level_on(on_wayland, compositor, scale):
    compositor.set_scale(scale)
    window = on_wayland(CORNER)
    assert_shows_corner(window, 241, 181, scale)
    assert window.eval("at_top_level") == window.eval("table.concat(seen, ', ')") == f"241x181 at {scale}"


@SCALES
def test_the_size_option_overrides_the_sketch(on_wayland, compositor, scale):
    compositor.set_scale(scale)
    assert_shows_corner(on_wayland(CORNER, "--size", "151x99"), 151, 99, scale)


@pytest.mark.parametrize("output, scale", [("HEADLESS-1", 1), ("HEADLESS-2", 2)])
def test_the_top_level_has_the_density_of_the_monitor_that_it_opens_on(tmp_path, output, scale):
    with open_compositor(outputs=2) as sway:
        sway.set_scale(2, "HEADLESS-2")
        sway.sway("focus output", output)
        with open_window(sway, tmp_path, CORNER) as window:
            window.wait_for_size(241, 181)
            assert window.eval("at_top_level") == f"241x181 at {scale}"


@SCALES
@pytest.mark.parametrize("state", ["resume", "pause"])
def test_the_sketch_and_the_user_can_resize_it(on_wayland, compositor, scale, state):
    compositor.set_scale(scale)
    window = on_wayland(CORNER)
    assert_shows_corner(window, 241, 181, scale)
    window.command(state)
    window.save("main.lua", CORNER.replace("241", "301"))
    window.wait_for_size(301, 181)
    compositor.sway("resize set 200 120")
    window.wait_to_show({(200 * scale - 1, 120 * scale - 1): BLUE})
    window.wait_until("facts()", f"200x120 at {scale}")
    window.command("resume")
    assert_shows_corner(window, 200, 120, scale)


def test_it_follows_a_change_of_scale(on_wayland, compositor):
    window = on_wayland(CORNER)
    for scale in (1, 2, 1):
        compositor.set_scale(scale)
        window.wait_until("facts()", f"241x181 at {scale}")
        window.wait_for_frames(6)
        assert window.size() == (241, 181) and window.shown().size == (241 * scale, 181 * scale)


@SCALES
def test_full_screen_comes_back_to_the_sketchs_size(on_wayland, compositor, scale):
    compositor.set_scale(scale)
    window = on_wayland(CORNER, "--fullscreen")
    assert_shows_corner(window, SCREEN[0] // scale, SCREEN[1] // scale, scale)
    window.press_f11()
    assert_shows_corner(window, 241, 181, scale)


def test_a_size_set_in_full_screen_is_the_one_to_come_back_to(on_wayland):
    window = on_wayland(CORNER)
    window.wait_for_size(241, 181)
    window.press_f11()
    assert_shows_corner(window, *SCREEN)
    window.eval("app.window{ width = 200, height = 100 }")
    window.press_f11()
    assert_shows_corner(window, 200, 100)


@SCALES
def test_a_tiled_window_fills_its_tile(on_wayland, compositor, scale):
    compositor.set_scale(scale)
    window = on_wayland(CORNER.replace("samples = 1", "samples = 1, title = 'tiled'"))
    assert_shows_corner(window, SCREEN[0] // scale, SCREEN[1] // scale, scale)


def test_the_desktop_does_not_show_through_a_transparent_picture(on_wayland):
    window = on_wayland("function draw() gfx.clear(0, 0, 0, 0) end", "--transparent", "--size", "64x48")
    window.wait_to_show({(5, 5): (0, 0, 0)})


@pytest.mark.parametrize("state", ["resume", "pause"])
def test_a_hidden_window_takes_commands_and_saves(on_wayland, state):
    window = on_wayland(CORNER)
    window.wait_to_show({(100, 100): BLUE})
    window.command(state)
    window.hide()
    window.step(3)
    window.command(state)
    window.save("main.lua", CORNER.replace("0.2, 0.4, 0.6", "0.2, 0.6, 0.4"))
    wait_for(lambda: window.picture().getpixel((100, 100))[:3] == GREEN)
    window.reveal()
    window.wait_to_show({(100, 100): GREEN})


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "sigterm"])
def test_a_hidden_window_leaves_cleanly(on_wayland, number):
    window = on_wayland(CORNER)
    window.hide()
    window.wait_for_frames()
    window.process.send_signal(number)
    assert window.process.wait(PATIENCE) == 0 and window.log == ""


# A slow machine only runs fewer frames, so this cannot fail by chance.
@pytest.mark.parametrize("options", [(), ("--no-vsync",)])
def test_a_hidden_window_runs_few_frames(on_wayland, options):
    window = on_wayland(CORNER, *options)
    window.hide()
    window.wait_for_frames()
    time.sleep(0.5)
    start, first = time.monotonic(), window.status("frame")
    time.sleep(0.5)
    assert window.status("frame") - first <= 20 * (time.monotonic() - start) + 2


def test_it_leaves_when_the_compositor_does(tmp_path):
    with open_compositor() as sway, open_window(sway, tmp_path, CORNER) as window:
        window.wait_for_frames()
        sway.process.terminate()
        assert window.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("sketch", ASSERTING_SKETCHES, ids=lambda path: path.stem)
def test_sketch_passes(compositor, sketch):
    compositor.reset()
    done = run(sketch, "--size", "64x48", "--fps", 60, "--quit-after", 3, "--timeout", 0, env=compositor.env)
    assert done.stderr == ""


@pytest.mark.parametrize("name", NAMES)
def test_example_shows_its_golden(on_wayland, name):
    skip_if_unsupported(name)
    window = on_wayland(SCRIPTS / f"{name}.lua", "--size", RENDER_SIZE, "--fps", FPS)
    window.command("pause")
    window.command("restart")
    window.step(FRAME + 1)
    window.command("inspector off")  # a sketch with parameters opens it
    wait_for(lambda: alike(window.shown().reduce(GOLDEN_REDUCTION), golden(name)))
    assert window.log == ""
