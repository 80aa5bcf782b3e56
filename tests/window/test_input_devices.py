"""Pointer capture, typed text and game controllers, in a real window."""

import subprocess

import pytest

from desktop import desktop, wait_for, windowed
from harness import PATIENCE, ROOT, run

__all__ = ["desktop", "windowed"]

SIZE = ("--size", "320x120")
LOOK = "input.capture(true)\nturned = 0\nfunction update() turned = turned + input.drag() end"


def pushes_past_the_screen(window):
    """Moves the pointer right by more than the screen is wide, and returns whether the sketch saw all of that."""
    window.move_mouse(20, 60)
    window.wait_for_frames()
    before = float(window.eval("turned"))
    for _ in range(20):
        window.desktop.xdotool("mousemove_relative", 100, 0)
        window.wait_for_frames(2)
    turned = float(window.eval("turned")) - before
    assert turned in (0, 2000)
    return turned == 2000


def test_a_captured_pointer_never_meets_an_edge_and_esc_frees_it(windowed):
    window = windowed(LOOK, *SIZE)
    assert pushes_past_the_screen(window)
    window.keys("Escape")
    assert not pushes_past_the_screen(window)
    window.move_mouse(20, 60)
    window.desktop.xdotool("click", 1)
    assert pushes_past_the_screen(window)
    window.keys("Escape")
    window.wait_for_frames()
    window.keys("Escape")
    assert window.process.wait(PATIENCE) == 0


def test_capturing_a_pointer_that_is_outside_the_window_is_no_movement(windowed):
    window = windowed(LOOK.replace("true", "false"), *SIZE)
    window.move_mouse(20, 60)
    window.move_mouse(500, 300)
    window.wait_for_frames()
    window.eval("input.capture(true)")
    window.wait_for_frames(5)
    window.desktop.xdotool("mousemove_relative", 7, 0)
    window.wait_until("turned ~= 0")
    assert float(window.eval("turned")) == 7


def test_the_inspector_and_a_save_that_removes_the_call_free_it(windowed):
    window = windowed(LOOK, *SIZE)
    window.command("inspector Cost")
    assert not pushes_past_the_screen(window)
    window.command("inspector off")
    window.save("main.lua", LOOK.replace("input.capture(true)", "saved = true"))
    window.wait_until("saved")
    assert not pushes_past_the_screen(window)


def test_typed_text_follows_the_layout_and_goes_into_a_take(windowed, tmp_path):
    window = windowed("text = ''\nfunction update() text = text .. input.text() end\nfunction draw() print(text) end",
                      *SIZE)
    window.desktop.tool("setxkbmap", "de")
    window.desktop.xdotool("type", "--delay", 4, "Zürich, 100%")
    window.wait_until("text", "Zürich, 100%")
    window.command("save-take typed.take")
    played = run("render", "main.lua", "--take", "typed.take", "-o", "out.png", cwd=tmp_path)
    assert played.stdout.endswith("Zürich, 100%\n")


@pytest.fixture
def plug(desktop, tmp_path, monkeypatch):
    library = tmp_path / "gamepads.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/support/preload/gamepads.c", "-o", library], check=True)
    monkeypatch.setitem(desktop.env, "LD_PRELOAD", str(library))
    monkeypatch.setitem(desktop.env, "ASAN_OPTIONS", desktop.env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0")

    def set_state(joystick, state):
        (tmp_path / "next").write_text(state)
        (tmp_path / "next").rename(tmp_path / f"pad{joystick}")
    return set_state


def test_controllers_come_and_go_and_keep_their_numbers(plug, windowed, tmp_path):
    window = windowed("jumps = 0\nfunction update() if input.gamepad_pressed('b') then jumps = jumps + 1 end end",
                      *SIZE)
    assert window.eval("input.gamepad('connected')") == "false"
    plug(7, "0.05 -0.05  0 -0.55  -1 0.5  0x2")
    window.wait_until("input.gamepad('connected') and input.gamepad('b') and not input.gamepad('a')")
    axes = [float(window.eval(f"input.gamepad('{name}')"))
            for name in ("left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger")]
    assert axes == pytest.approx([0, 0, 0, -0.5, 0, 0.75], abs=1e-6)
    plug(2, "1 0 0 0 -1 -1 0x4000")
    window.wait_until("input.gamepad('left', 2) and input.gamepad('left_x', 2) == 1")
    window.wait_for_frames()
    assert window.eval("jumps") == "1"
    (tmp_path / "pad7").unlink()
    wait_for(lambda: window.eval("input.gamepad('connected') or input.gamepad('b')") == "false")
    assert window.eval("input.gamepad('connected', 2)") == "true"
