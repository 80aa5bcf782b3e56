"""A real window, with Wine between it and the X server."""

import contextlib
import fcntl
import os
import re

import pytest

from desktop import Desktop, Window, wait_for
from drag_source import drop
from harness import PATIENCE, near, open_picture, write
from inspector import Inspector
from videos import BLUE, GOLD, GREEN, LIVE_SCENE, decode, recording, saved_clip
from windows_port import home

SIZE = ("--size", "640x400")


@pytest.fixture
def windowed(tmp_path):
    """The workers share one desktop, since Wine's programs do, and take turns at its pointer and keyboard."""
    desktop = Desktop(os.environ["LUSTER_WINE_DISPLAY"], home())
    with open(home() / "desktop.lock", "w") as turn, contextlib.ExitStack() as cleanup:
        fcntl.flock(turn, fcntl.LOCK_EX)
        desktop.reset()

        def start(main, *options):
            write(tmp_path, {"main.lua": main})
            window = Window(desktop, tmp_path, "main.lua", "--timeout", PATIENCE, *options)
            cleanup.callback(window.close)
            window.find()
            return window

        yield start


def test_it_draws_reloads_takes_input_follows_its_size_and_closes(windowed):
    sketch = """app.window{ title = "Окно 窓" }
        function draw() gfx.clear(%s) held = held or input.pressed("a") end"""
    window = windowed(sketch % "0.2, 0.4, 0.6", *SIZE)
    window.wait_to_show({(0, 0): BLUE, (639, 399): BLUE})
    assert window.size() == (640, 400)
    assert "Окно 窓" in window.desktop.xdotool("getwindowname", window.id)
    window.save("main.lua", sketch % "0.8, 0.6, 0.2")
    window.wait_to_show({(320, 200): GOLD})
    window.move_mouse(30, 70)
    window.keys("a")
    window.wait_until("held and ('%d %d'):format(input.mouse()) == '30 70'")
    window.resize(700, 300)
    window.wait_until("app.width == 700 and app.height == 300")
    window.keys("F12")
    wait_for(lambda: "luster-001.png" in window.log, lambda: window.log)
    shot = open_picture(window.folder / "luster-001.png")
    assert shot.size == (700, 300) and near(shot.getpixel((699, 299)), GOLD)
    window.press_close_button()
    assert window.process.wait(PATIENCE) == 0


def test_the_cost_panel_samples_the_slow_line(windowed):
    window = windowed("function draw()\n  for _ = 1, 3e6 do end\n  gfx.clear(0)\nend", *SIZE)
    inspector = Inspector(window).open("Cost")
    inspector.hover("Draw calls")
    window.desktop.xdotool("click", "--repeat", 8, 5)  # the wheel
    inspector.find(re.compile("main.lua:2  for _.*"))


def test_a_dropped_sketch_is_tried_and_then_run(windowed, tmp_path):
    window = windowed("function draw() gfx.clear(0.2, 0.4, 0.6) end", *SIZE)
    write(tmp_path, {"bad.lua": "error('refused')", "я 1/main.lua": "function draw() gfx.clear(0.2, 0.7, 0.3) end"})
    drop(window, tmp_path / "bad.lua")
    wait_for(lambda: "refused" in window.log, lambda: window.log)
    window.wait_to_show({(635, 395): BLUE})
    drop(window, tmp_path / "я 1")
    window.wait_to_show({(635, 395): GREEN})


def test_f9_records_a_video(windowed):
    window = recording(windowed(LIVE_SCENE))
    window.wait_for_frames(5)
    frames = decode(saved_clip(window))
    assert near(frames[-1][8, 8], GOLD, 6) and near(frames[-1][100, 100], BLUE, 6)
