"""The inspector's frame and time bar, in a real window."""

import contextlib
import re
import select

import pytest
from Xlib.display import Display
from Xlib.ext import damage

from desktop import desktop, wait_for, windowed
from harness import PATIENCE, near, open_picture
from inspector import Inspector

__all__ = ["desktop", "windowed"]

BLUE, GOLD, CARD = (51, 102, 153), (204, 153, 51), (20, 24, 34)
PROMPT = re.compile("Type Lua")
SIZE = ("--size", "480x240")
# The bar's length shows the clock, and `steps` is state.
SKETCH = """
app.window{ samples = 1 }
steps, total, events, scrolled = 0, 0, "", 0
function update(dt)
  steps, total, last_step, scrolled = steps + 1, total + dt, dt, scrolled + select(2, input.scroll())
  for _, name in ipairs{ "a", "mouse_left" } do
    if input.pressed(name) then events = events .. "+" .. name end
    if input.released(name) then events = events .. "-" .. name end
  end
end
function draw()
  gfx.clear(0.2, 0.4, 0.6)
  gfx.color(0.8, 0.6, 0.2)
  gfx.rect(0, 0, app.time * 10, 10)
  drawn_at = app.time
end
function mouse() return ("%g %g"):format(input.mouse()) end
"""


def pause(inspector):
    inspector.click("Pause")
    inspector.find("Play")


def beside(widget):
    """A bare spot of the card."""
    return widget.x - 3, widget.y + widget.height // 2


@contextlib.contextmanager
def watch_for_painting(window):
    with contextlib.closing(Display(window.desktop.display)) as display:
        def is_painted_within(seconds):
            painted = select.select([display], [], [], seconds)[0]
            while display.pending_events():
                display.next_event()
            return painted

        display.damage_query_version()
        display.create_resource_object("window", window.id).damage_create(damage.DamageReportRawRectangles)
        display.sync()
        is_painted_within(0)
        yield is_painted_within


def test_f1_opens_and_closes_it_and_it_leaves_no_trace(windowed, tmp_path):
    window = windowed(SKETCH, *SIZE, "--fps", 0.001)
    inspector = Inspector(window)
    window.wait_to_show({(470, 20): BLUE})
    plain = window.shown().tobytes()
    assert inspector.state() == {"ok": True, "open": False, "panel": "", "widgets": []}
    window.wait_to_show({beside(inspector.open().find("Pause")): CARD, (5, 100): BLUE})
    window.keys("F12")
    wait_for(lambda: "saved luster-001.png" in window.log)
    for picture in (window.picture(), open_picture(tmp_path / "luster-001.png")):
        assert picture.convert("RGB").tobytes() == plain
    inspector.click("Close")
    wait_for(lambda: window.shown().tobytes() == plain)
    inspector.open().close()
    wait_for(lambda: window.shown().tobytes() == plain)
    window.close()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["luster-001.png", "main.lua"]


def test_the_sketch_and_the_inspector_do_not_disturb_each_other(windowed):
    window = windowed("""
        app.window{ samples = 1 }
        local checks = gfx.new_texture(2, 1, { pixels = { 1, 0.5, 0, 1, 0, 0.5, 1, 1 }, filter = "nearest" })
        pose = 0
        function draw()
          gfx.clear(0.2, 0.4, 0.6 - pose * 0.4)
          gfx.scissor(20, 20, 100, 150)
          gfx.perspective(1) gfx.look_at(2, 2, 3, 0, 0, 0) gfx.translate(-3, pose, 3)
          gfx.cull("front") gfx.texture(checks) gfx.outline(true) gfx.blend{ logic = "xor" }
          gfx.cube(3)
        end""", *SIZE)

    def picture_of(pose):
        window.eval(f"pose = {pose}")
        window.wait_for_frames()
        picture = window.picture()
        assert len(picture.getcolors()) > 1
        return picture.tobytes()

    alone = [picture_of(1), picture_of(0)]
    assert alone[0] != alone[1]
    window.wait_to_show({beside(Inspector(window).open().find("Pause")): CARD})
    assert [picture_of(1), picture_of(0)] == alone


def test_pause_step_and_restart(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    pause(inspector)
    start = window.status("frame")
    for _ in range(3):
        inspector.click("Step")
    inspector.find(re.compile(rf"(frame |#){start + 2}$"))
    assert window.status("frame") == int(window.eval("steps")) == start + 3
    inspector.click("Restart")
    window.wait_until("steps", "1")
    inspector.find("0.00 s")
    inspector.click("Play")
    window.wait_for_frames()
    assert window.eval("events") == ""


def test_speed_scales_the_step(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    pause(inspector)
    inspector.click("Speed")
    inspector.click("0.25×")
    inspector.wait_to_lose("0.1×")
    window.step()
    assert float(window.eval("last_step")) == pytest.approx(0.25 / 60)
    # A frame that takes longer than the longest step, a quarter of a second, has a known length.
    window.eval("function draw() os.execute('sleep 0.3') end")
    window.command("resume")
    window.wait_until("last_step == 0.25 * 0.25")


def test_speed_keeps_a_fixed_step_and_runs_more_of_them(windowed):
    window = windowed(SKETCH, *SIZE, "--fps", 0.001)
    inspector = Inspector(window).open()
    inspector.click("Speed")
    inspector.click("4×")
    pause(inspector)
    start = window.status("frame")
    inspector.click("Play")
    wait_for(lambda: window.status("frame") == start + 4)
    assert float(window.eval("last_step")) == 1000


def test_a_save_redraws_a_paused_frame_without_advancing(windowed):
    window = windowed(SKETCH, *SIZE)
    pause(Inspector(window).open())
    before = window.status("frame"), window.eval("steps")
    window.save("main.lua", SKETCH.replace("0.2, 0.4, 0.6", "0.8, 0.6, 0.2"))
    window.wait_to_show({(5, 100): GOLD})
    assert (window.status("frame"), window.eval("steps")) == before


def test_it_takes_only_the_mouse_that_is_on_it(windowed, desktop):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    window.move_mouse(30, 50)
    window.wait_until("mouse()", "30 50")
    window.move_mouse(*beside(inspector.find("Time")))
    desktop.xdotool("click", "--delay", 4, 1, "click", "--delay", 4, 4, "key", "a")
    window.wait_until("events", "+a-a")
    assert window.eval("mouse() .. ' ' .. scrolled") == "30 50 0.0"
    window.move_mouse(31, 50)
    desktop.xdotool("click", "--delay", 4, 4)
    window.wait_until("scrolled == 1")


def test_a_drag_belongs_to_where_it_began(windowed, desktop):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    button = inspector.find("Pause")
    window.move_mouse(30, 50)
    desktop.xdotool("mousedown", 1)
    window.move_mouse(button.x + 5, button.y + 5)
    desktop.xdotool("mouseup", 1)
    window.wait_until("events", "+mouse_left-mouse_left")
    assert window.eval("mouse()") == f"{button.x + 5} {button.y + 5}" and not window.status("paused")
    desktop.xdotool("mousedown", 1)
    window.move_mouse(30, 50)
    desktop.xdotool("mouseup", 1, "key", "a")
    window.wait_until("events", "+mouse_left-mouse_left+a-a")
    assert window.eval("mouse()") == f"{button.x + 5} {button.y + 5}"


def test_escape_closes_a_menu_before_it_quits(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    inspector.click("Speed")
    inspector.find("4×")
    window.keys("Escape")
    inspector.wait_to_lose("4×")
    window.wait_for_frames()
    window.keys("Escape")
    assert wait_for(lambda: window.process.poll() is not None) and window.process.returncode == 0


def test_it_changes_sides_and_width(windowed, desktop):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    inspector.click("Other side")
    wait_for(lambda: inspector.find("Time").x < 30)
    bar = inspector.find("Time")
    window.move_mouse(bar.x + bar.width + 7, bar.y)
    desktop.xdotool("mousedown", 1)
    window.move_mouse(bar.x + bar.width + 67, bar.y)
    desktop.xdotool("mouseup", 1)
    wait_for(lambda: abs(inspector.find("Time").width - bar.width - 60) <= 2)


def test_it_scales_on_a_dense_display(windowed, desktop):
    desktop.set_dpi(192)
    window = windowed(SKETCH, "--size", "400x200")
    inspector = Inspector(window).open()
    assert inspector.find("Pause").height == 44
    pause(inspector)


@pytest.mark.parametrize("size", ["320x240", "900x300"])
def test_it_works_on_a_broken_script_and_leaves_the_error_in_view(windowed, size):
    window = windowed("local a\n" * 4 + "function draw(\n" + "local a\n" * 4, "--size", size)
    inspector = Inspector(window).open("Pixels")
    window.wait_to_show({beside(inspector.find("Pause")): (18, 20, 28)})
    picture = window.shown()
    stripe = [y for y in range(picture.height) if near(picture.getpixel((11, y)), (255, 107, 107))]
    assert len(stripe) > 40
    right = next(x for x in range(20, picture.width) if picture.getpixel((x, stripe[-1] + 3)) == (0, 0, 0))
    assert all(widget.y + widget.height <= stripe[0] - 8 or widget.x > right for widget in inspector.widgets())
    window.save("main.lua", SKETCH)
    pause(inspector)
    inspector.click("Restart")
    window.wait_until("steps", "1")


def test_a_tiny_window_is_survived(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    for size in ((2, 2), (60, 300), (480, 30), (480, 240)):
        window.resize(*size)
        window.wait_until("app.width .. 'x' .. app.height", "{}x{}".format(*size))
        window.wait_for_frames()
    pause(inspector)


def test_the_buttons_wrap_in_a_narrow_window(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open()
    for width in (300, 230, 200, 130, 90):
        window.resize(width, 240)
        wait_for(lambda: inspector.find("Time").width == width - 36)
        buttons = [inspector.find(name) for name in ("Pause", "Step", "Restart", "Speed", "Other side", "Close")]
        assert [button.width for button in buttons] == [22, 22, 22, 44, 22, 22]
        for before, after in zip(buttons, buttons[1:]):
            assert after.x >= before.x + before.width or after.y >= before.y + before.height
    inspector.click("Close")
    wait_for(lambda: not inspector.state()["open"])


def test_the_control_command_needs_a_window(live):
    assert live("").send("inspector") == {"ok": False, "error": "the inspector needs a window"}


def test_a_text_field_takes_the_keys_and_leaves_none_stuck(windowed, desktop):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open("Lua")
    desktop.xdotool("keydown", "a")
    window.wait_until("events", "+a")
    inspector.click(PROMPT)
    desktop.xdotool("keyup", "a")
    window.wait_until("events", "+a-a")
    window.keys("ctrl+a", "BackSpace")
    inspector.type("answer = 'a 100%s ##b'\n")
    window.wait_until("answer", "a 100%s ##b")
    inspector.type("answer\n")
    inspector.find(re.compile("^.?a 100%s ##b.?$"))
    window.keys("F6")
    wait_for(lambda: window.status("paused"))
    window.keys("F6", "Escape", "a")
    window.wait_until("events", "+a-a+a-a")


def test_closing_it_gives_the_keys_back(windowed):
    window = windowed(SKETCH, *SIZE)
    Inspector(window).open("Lua").click(PROMPT)
    window.keys("a", "F1", "F1", "a")
    window.wait_until("events", "+a-a")


def test_typing_is_not_lost_on_a_slow_sketch(windowed):
    window = windowed("function draw() os.execute('sleep 0.3') end", *SIZE)
    inspector = Inspector(window).open("Lua")
    inspector.click(PROMPT)
    inspector.type("a = 1001\nb = 23")
    window.keys("BackSpace", "Left", "7", "Return", "Up", "Up", "End", "5", "Return")
    window.wait_until("a == 10015 and b == 72")


def test_a_tab_folds_and_the_control_command_opens(windowed):
    window = windowed(SKETCH, "--size", "400x240")
    inspector = Inspector(window)
    for title in ("Parameters", "Pixels", "Shader", "Textures", "Cost", "Lua", "Check"):
        assert window.command(f"inspector {title.lower()}")["panel"] == title
        assert inspector.find(title).y == inspector.find("Parameters").y
    inspector.click("Check")
    wait_for(lambda: inspector.state()["panel"] == "")
    window.wait_to_show({(160, 150): BLUE})
    assert "Pixels" in window.send("inspector pixles")["error"]
    assert not window.command("inspector off")["open"]


def test_a_paused_window_comes_to_rest(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window).open("Lua")
    pause(inspector)
    inspector.click(PROMPT)
    with watch_for_painting(window) as is_painted_within:
        window.keys("a")
        assert is_painted_within(PATIENCE)
        wait_for(lambda: not is_painted_within(0.5))


def test_it_opens_by_itself_once_on_the_first_parameters(windowed):
    window = windowed(SKETCH, *SIZE)
    inspector = Inspector(window)
    window.wait_for_frames()
    assert not inspector.state()["open"]
    window.save("main.lua", SKETCH + "size = param.slider('größe %s ##1', 1, 0, 2)")
    inspector.find("größe %s ##1")
    inspector.close()
    window.save("main.lua", SKETCH + "other = param.slider('other', 1, 0, 2)")
    window.wait_until("other == 1")
    window.command("restart")
    window.wait_for_frames()
    assert not inspector.state()["open"]


def test_a_slider_redraws_a_paused_frame_without_advancing(windowed):
    window = windowed(SKETCH.replace("clear(0.2,", "clear(param.slider('red', 0.2, 0, 0.8),"), *SIZE)
    inspector = Inspector(window)
    pause(inspector)
    before = window.status("frame"), window.eval("steps")
    inspector.drag("red", 0.25, 1.1, index=1)
    window.wait_to_show({(5, 100): (204, 102, 153)})
    assert (window.status("frame"), window.eval("steps")) == before
