"""The real window, driven from outside as a person would."""

import signal

import pytest

from desktop import SCREEN, desktop, wait_for, windowed
from harness import PATIENCE, near, open_picture, run, write

__all__ = ["desktop", "windowed"]

BLUE, GOLD, GREEN = (51, 102, 153), (204, 153, 51), (51, 153, 102)
WINDOW = "app.window{ width = 240, height = 180, samples = 1 }\n"
CORNER = WINDOW + """
function draw()
  gfx.clear(0.2, 0.4, 0.6)
  gfx.color(0.8, 0.6, 0.2)
  gfx.rect(0, 0, 40, 20)
  assert(not broken, "broken on purpose")
end
"""
CORNER_PICTURE = {(1, 1): GOLD, (38, 18): GOLD, (41, 1): BLUE, (1, 21): BLUE, (1, 178): BLUE, (238, 178): BLUE}
# Everything is made and painted once, so only what the GPU has kept can be on screen.
KEEPSAKES = WINDOW + """
local fixed, follower = gfx.new_canvas(20, 20), gfx.new_canvas()
local texture = gfx.new_texture(1, 1, { pixels = { 0.8, 0.6, 0.2, 1 } })
local mesh = gfx.new_mesh{ a_position = { { 60, 0 }, { 90, 0 }, { 60, 30 } } }
local shader = gfx.new_shader{ fragment = "void main() { gl_FragColor = vec4(0.2, 0.6, 0.4, 1.0); }" }
gfx.canvas(fixed) gfx.clear(0.2, 0.6, 0.4)
gfx.canvas(follower) gfx.color(0.8, 0.6, 0.2) gfx.rect(0, 40, 20, 20)
function sizes() return ("%dx%d %dx%d"):format(app.width, app.height, follower:get_size()) end
function draw()
  gfx.clear(0.2, 0.4, 0.6)
  gfx.image(fixed, 0, 0) gfx.image(follower, 0, 0) gfx.image(texture, 30, 0, 20, 20)
  gfx.shader(shader) gfx.draw(mesh) gfx.rect(app.width - 10, app.height - 10, 10, 10)
end
"""
RECORDER = WINDOW + """
events, drag, scroll = "", vec2(0, 0), vec2(0, 0)
local names = { "a", "q", "7", "/", "space", "enter", "left", "page_up", "shift", "f3",
  "mouse_left", "mouse_middle", "mouse_right" }
function update()
  for _, name in ipairs(names) do
    if input.pressed(name) then events = events .. "+" .. name end
    if input.released(name) then events = events .. "-" .. name end
  end
  drag, scroll, a_was_down = drag + vec2(input.drag()), scroll + vec2(input.scroll()), input.down("a")
end
function mouse() return ("%g %g"):format(input.mouse()) end
"""


def assert_keeps_everything(window, width, height):
    window.wait_until("sizes()", f"{width}x{height} {width}x{height}")
    window.wait_to_show({(10, 10): GREEN, (10, 50): GOLD, (40, 10): GOLD, (65, 5): GREEN, (10, 30): BLUE,
                         (width - 2, height - 2): GREEN, (width - 12, height - 12): BLUE})
    assert window.size() == (width, height) and window.log == ""


def shows_an_overlay(window):
    return len(window.shown().getcolors(1 << 16)) > 20


def test_the_window_shows_the_picture_upright(windowed):
    window = windowed(CORNER)
    window.wait_to_show(CORNER_PICTURE)
    assert window.size() == (240, 180)
    assert window.shown().tobytes() == window.picture().convert("RGB").tobytes()


def test_title(windowed):
    window = windowed(CORNER)
    assert '"main.lua - Luster"' in window.property("_NET_WM_NAME")
    window.eval("app.window{ title = '100%s mine' }")
    wait_for(lambda: '"100%s mine"' in window.property("_NET_WM_NAME"))


def test_the_size_option_overrides_the_sketch(windowed):
    assert_keeps_everything(windowed(KEEPSAKES, "--size", "150x100"), 150, 100)


def test_a_window_wider_than_the_default_keeps_its_set_up(windowed):
    window = windowed("""
        app.window{ width = 1400, height = 60, samples = 1 }
        canvas, narrowest = gfx.new_canvas(), math.huge
        gfx.canvas(canvas) gfx.clear(0.2, 0.4, 0.6)
        function update() narrowest = math.min(narrowest, app.width) end""")
    window.wait_for_frames()
    assert window.eval("narrowest") == "1400"
    assert float(window.eval("select(3, canvas:get_pixel(1390, 5))")) == pytest.approx(0.6, abs=0.01)


def test_time_follows_the_clock_and_is_the_sum_of_the_steps(windowed):
    window = windowed(WINDOW + """
        sum, lengths = 0, {}
        function update(dt)
          sum, lengths[dt] = sum + (app.frame > 0 and dt or 0), true
          assert(dt > 0 and dt <= 0.25 and math.abs(app.time - sum) < 1e-9)
        end""")
    window.wait_until("next(lengths, (next(lengths))) ~= nil and app.frame > 10")
    assert window.errors() == []


def test_mouse_buttons_drag_and_scroll(windowed, desktop):
    window = windowed(RECORDER)
    window.move_mouse(30, 50)
    window.wait_until("mouse()", "30 50")
    desktop.xdotool("mousedown", 1)
    window.wait_until("input.down('mouse_left')")
    window.move_mouse(70, 40)
    desktop.xdotool("mouseup", 1)
    window.move_mouse(100, 100)
    window.wait_until("events", "+mouse_left-mouse_left")
    desktop.xdotool("click", "--delay", 4, 4, "click", "--delay", 4, 4, "click", "--delay", 4, 7)
    window.wait_until("scroll == vec2(-1, 2)")
    window.wait_for_frames()
    assert window.eval("scroll == vec2(-1, 2) and drag == vec2(40, -10) and mouse()") == "100 100"
    for button, name in ((2, "mouse_middle"), (3, "mouse_right")):
        window.eval("events = ''")
        desktop.xdotool("click", "--delay", 4, button)
        window.wait_until("events", f"+{name}-{name}")


def test_key_names(windowed):
    window = windowed(RECORDER)
    for key, name in {"a": "a", "7": "7", "slash": "/", "space": "space", "Return": "enter", "Left": "left",
                      "Prior": "page_up", "Shift_L": "shift", "F3": "f3"}.items():
        window.eval("events = ''")
        window.keys(key)
        window.wait_until("events", f"+{name}-{name}")


def test_letters_follow_the_keyboard_layout(windowed, desktop):
    desktop.xdotool("key", "Shift_L")  # the layout is set on the keyboard that was last used
    desktop.tool("setxkbmap", "fr")
    window = windowed(RECORDER)
    window.keys(24)  # the X key code of a US keyboard's Q, which types an a in France
    window.wait_until("events", "+a-a")


def test_a_held_key_is_pressed_once(windowed, desktop):
    window = windowed(RECORDER)
    desktop.xdotool("keydown", "a")
    try:
        window.wait_until("a_was_down")
        window.wait_for_frames()
        assert window.eval("a_was_down and events") == "+a"
    finally:
        desktop.xdotool("keyup", "a")
    window.wait_until("not a_was_down and events", "+a-a")


def test_a_tap_within_one_frame_is_not_lost(windowed):
    window = windowed(RECORDER)
    window.command("pause")
    window.keys("a")
    window.wait_until("input.released('a')")
    window.step()
    assert window.eval("a_was_down and events") == "+a-a"
    window.step()
    assert window.eval("not a_was_down and events") == "+a-a"


@pytest.mark.parametrize("state", ["resume", "pause"])
def test_resize_minimize_and_full_screen_lose_nothing(windowed, state):
    window = windowed(KEEPSAKES)
    assert_keeps_everything(window, 240, 180)
    window.command(state)
    objects = window.eval("gfx.stats().objects")
    for size in ((400, 300), (131, 97)):
        window.resize(*size)
        assert_keeps_everything(window, *size)
    window.minimize()
    window.activate()
    assert_keeps_everything(window, 131, 97)
    for size in (SCREEN, (131, 97)):
        window.keys("F11")
        assert_keeps_everything(window, *size)
    assert int(window.eval("gfx.stats().objects")) == int(objects) + 1  # the part of `follower` that was cropped


def test_values_from_the_window_size_survive_a_save_after_a_resize(windowed):
    text = WINDOW + """local x, middle = app.width / 2, app.width / 2
        function update() x = x + 1; both = ("%g %g"):format(x - app.frame, middle) end"""
    window = windowed(text)
    window.wait_until("both", "121 120")
    window.resize(400, 300)
    window.wait_until("app.width", "400")
    window.save("main.lua", text + " -- a comment")
    window.wait_until("both", "121 200")
    assert "started over" not in window.log


def test_a_minimized_window_runs_no_frames(windowed):
    window = windowed(CORNER, "--no-vsync")  # which otherwise runs a frame between any two commands
    assert window.status("frame") < window.status("frame")
    window.minimize()
    wait_for(lambda: window.status("frame") == window.status("frame"))
    window.activate()
    window.wait_for_frames()


def test_the_fullscreen_option_comes_back_to_the_sketchs_size(windowed):
    window = windowed(KEEPSAKES, "--fullscreen")
    assert_keeps_everything(window, *SCREEN)
    window.eval("app.window{ width = 100, height = 30 }")
    assert window.eval("sizes()") == "{0}x{1} {0}x{1}".format(*SCREEN)
    window.eval("app.window{ width = 200, height = 100 }")
    window.keys("F11")
    assert_keeps_everything(window, 200, 100)


def test_a_save_does_not_undo_the_users_resize(windowed):
    window = windowed(CORNER)
    window.resize(300, 200)
    window.wait_until("app.width", "300")
    window.save("main.lua", CORNER.replace("0.2, 0.4, 0.6", "0.2, 0.6, 0.4"))
    window.wait_to_show({(298, 198): GREEN})
    window.save("main.lua", CORNER.replace("240", "220"))
    wait_for(lambda: window.size() == (220, 180))
    window.wait_to_show({(218, 178): BLUE, (38, 18): GOLD, (41, 1): BLUE})


@pytest.mark.parametrize("density", [1.5, 2])
def test_a_dense_display_gives_logical_units(windowed, desktop, density):
    desktop.set_dpi(round(96 * density))
    window = windowed(CORNER + "function mouse() return ('%g %g'):format(input.mouse()) end")
    right, bottom = round(40 * density), round(20 * density)
    window.wait_to_show({(right - 1, bottom - 1): GOLD, (right, 1): BLUE, (1, bottom): BLUE})
    assert window.size() == window.picture().size == (240 * density, 180 * density)
    assert [float(window.eval(f"app.{name}")) for name in ("width", "height", "density")] == [240, 180, density]
    window.move_mouse(round(100 * density), round(60 * density))
    window.wait_until("mouse()", "100 60")


def test_f6_pauses_f7_steps_and_f5_restarts(windowed):
    window = windowed(CORNER)
    window.wait_for_frames()
    window.keys("F6")
    wait_for(lambda: window.status("paused"))
    start = window.status("frame")
    window.keys("F7", "F7", "F7")
    wait_for(lambda: window.status("frame") == start + 3)
    window.eval("leftover = true")
    window.keys("F5")
    wait_for(lambda: window.status("frame") == 1)
    assert window.eval("leftover") == "nil" and window.status("paused")
    window.keys("F6")
    window.wait_for_frames()


def test_f12_saves_screenshots_and_overwrites_none(windowed, tmp_path):
    window = windowed({"main.lua": CORNER, "luster-001.png": "mine"}, "--fps", 0.001)
    window.wait_to_show(CORNER_PICTURE)
    window.keys("F12")
    wait_for(lambda: "saved luster-002.png" in window.log)
    assert open_picture(tmp_path / "luster-002.png").convert("RGB").tobytes() == window.shown().tobytes()
    assert (tmp_path / "luster-001.png").read_text() == "mine"


def test_f9_marks_a_recording_and_says_where_it_went(windowed):
    window = windowed(CORNER)
    window.wait_to_show(CORNER_PICTURE)
    window.command("pause")
    plain = window.picture().tobytes()
    window.keys("F9")
    window.wait_to_show({(22, 22): (255, 107, 107), (150, 30): BLUE})
    assert window.picture().tobytes() == plain
    window.keys("F9")
    window.wait_to_show({(150, 31): (21, 24, 34)})
    assert "saved luster-001.mp4" in window.log


@pytest.mark.parametrize("state", ["resume", "pause"])
def test_a_save_changes_the_picture(windowed, state):
    window = windowed(CORNER)
    window.wait_to_show(CORNER_PICTURE)
    window.command(state)
    window.save("main.lua", CORNER.replace("0.8, 0.6, 0.2", "0.2, 0.6, 0.4"))
    window.wait_to_show({(1, 1): GREEN, (41, 1): BLUE})


def test_an_error_shows_over_the_last_good_picture_and_not_in_screenshots(windowed, tmp_path):
    window = windowed(CORNER, "--size", "400x300")
    window.wait_to_show(CORNER_PICTURE)
    good = window.shown()
    window.save("main.lua", CORNER.replace("gfx.rect", "gfx.rectt"))
    wait_for(lambda: shows_an_overlay(window))
    assert near(window.shown().getpixel((1, 1)), GOLD) and "main.lua:6: error: " in window.log
    window.keys("F12")
    wait_for(lambda: "saved luster-001.png" in window.log)
    for picture in (window.picture(), open_picture(tmp_path / "luster-001.png")):
        assert picture.convert("RGB").tobytes() == good.tobytes()
    window.minimize()
    window.activate()
    window.wait_to_show({(1, 1): GOLD})
    assert shows_an_overlay(window)
    window.save("main.lua", CORNER)
    wait_for(lambda: window.shown().tobytes() == good.tobytes())


def test_an_error_in_the_first_frame_after_a_pause_shows(windowed):
    window = windowed(CORNER)
    window.wait_to_show(CORNER_PICTURE)
    window.command("pause")
    window.eval("broken = true")
    window.command("resume")
    wait_for(lambda: shows_an_overlay(window))


def test_a_sketch_that_never_ran_shows_its_error(windowed):
    window = windowed("function draw(", "--size", "240x180")
    wait_for(lambda: shows_an_overlay(window))
    window.save("main.lua", CORNER)
    window.wait_to_show(CORNER_PICTURE)


WAYS_OUT = {
    "escape": lambda window: window.keys("Escape"),
    "close button": lambda window: window.press_close_button(),
    "app.quit": lambda window: window.eval("function update() app.quit() end"),
    "ctrl-c": lambda window: window.process.send_signal(signal.SIGINT),
    "sigterm": lambda window: window.process.send_signal(signal.SIGTERM),
}


# Luster's status is 1 if a GPU object outlives the loop.
@pytest.mark.parametrize("way", WAYS_OUT)
def test_leaving_is_clean(windowed, way):
    window = windowed(KEEPSAKES)
    window.wait_for_frames()
    WAYS_OUT[way](window)
    assert window.process.wait(PATIENCE) == 0 and window.log == ""


@pytest.mark.parametrize("commands", [b"pause\n", b"eval broken = true\n", b"step 1000000000\n"])
def test_escape_leaves_whatever_is_going_on(windowed, commands):
    window = windowed(CORNER)
    window.process.stdin.write(commands)
    window.process.stdin.flush()
    window.keys("Escape")
    assert window.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("options", [(), ("--no-vsync",)])
def test_quit_after_with_no_control(desktop, tmp_path, options):
    write(tmp_path, {"main.lua": WINDOW + "function update() print(app.frame) end"})
    done = run("main.lua", "--quit-after", 3, "--timeout", 0, *options, cwd=tmp_path, env=desktop.env)
    assert (done.stdout, done.stderr) == ("0\n1\n2\n", "")


def test_a_driver_that_is_too_old(desktop, tmp_path):
    write(tmp_path, {"main.lua": CORNER})
    old = {**desktop.env, "__GLX_VENDOR_LIBRARY_NAME": "mesa", "MESA_GL_VERSION_OVERRIDE": "2.1"}
    message = run("main.lua", cwd=tmp_path, status=1, env=old).stderr
    assert "OpenGL 3.3" in message and "apt install" in message


def test_a_size_past_the_drivers_limit_is_refused(desktop, tmp_path):
    write(tmp_path, {"main.lua": CORNER})
    message = run("main.lua", "--size", "32768x32768", cwd=tmp_path, status=1, env=desktop.env).stderr
    assert message.startswith("luster: error: ")
