"""gfx.orbit: where its options put the camera, and the mouse in a real window."""

import math

import pytest

from desktop import desktop, wait_for, windowed

__all__ = ["desktop", "windowed"]

SKETCH = """
app.window { width = 240, height = 180, samples = 1 }
gfx.orbit()
function draw()
  for _ = 1, %d do gfx.orbit { pitch = 0 } end
  camera = gfx.get_matrix("view"):inverse()
  gfx.cube()
end
"""
RADIANS_PER_PIXEL = 0.008


def eye(session):
    return [float(word) for word in session.eval("camera[13] .. ' ' .. camera[14] .. ' ' .. camera[15]").split()]


def wait_for_eye(window, *expected):
    wait_for(lambda: eye(window) == pytest.approx(expected, abs=0.001), lambda: f"the eye is at {eye(window)}")


def turned(pixels):
    return -5 * math.sin(pixels * RADIANS_PER_PIXEL), 0, 5 * math.cos(pixels * RADIANS_PER_PIXEL)


def drag(window, button, x, y):
    window.move_mouse(60, 60)
    window.wait_until("input.mouse() == 60")
    window.desktop.xdotool("mousedown", button)
    window.move_mouse(60 + x, 60 + y)
    window.desktop.xdotool("mouseup", button)
    window.wait_until(f"vec2(input.mouse()) == vec2({60 + x}, {60 + y})")


@pytest.fixture
def window(windowed):
    window = windowed(SKETCH % 3)
    window.wait_until("camera ~= nil")
    return window


def test_the_options_place_the_camera(live):
    session = live("""function draw()
      gfx.orbit { target = { 1, 2, 3 }, distance = 4, yaw = math.pi / 2, pitch = math.pi / 6, fov = math.pi / 2,
                  near = 1, far = 3 }
      camera, lens = gfx.get_matrix("view"):inverse(), gfx.get_matrix("projection")
    end""")
    session.step()
    assert eye(session) == pytest.approx((1 + 12 ** 0.5, 4, 3), abs=1e-4)
    assert [float(session.eval(f"lens[{i}]")) for i in (1, 6, 11, 15)] == pytest.approx((0.75, 1, -2, -3), abs=1e-4)


def test_a_drag_counts_once_outlasts_a_save_and_goes_with_a_restart(window):
    drag(window, 1, 100, 0)
    wait_for_eye(window, *turned(100))
    window.save("main.lua", SKETCH % 2 + "saved = true")
    window.wait_until("saved")
    drag(window, 1, 50, 0)
    wait_for_eye(window, *turned(150))
    window.command("restart")
    window.wait_until("camera ~= nil")
    wait_for_eye(window, 0, 0, 5)


def test_redrawing_a_paused_frame_does_not_move_it(window):
    window.command("pause")
    drag(window, 1, 100, 0)
    for calls in (1, 2):
        window.save("main.lua", (SKETCH % calls).replace("gfx.cube()", f"print('x{calls}', camera[13] == 0)"))
        wait_for(lambda: f"x{calls}\t" in window.log)
        assert f"x{calls}\ttrue" in window.log
    window.step(2)
    assert eye(window) == pytest.approx(turned(100), abs=0.001)


def test_the_wheel_zooms_and_the_right_button_pans(window):
    drag(window, 3, 40, 30)
    wait_for(lambda: eye(window)[0] < 0)
    x, y, z = eye(window)
    assert y == pytest.approx(-0.75 * x, abs=0.001) and z == pytest.approx(5, abs=0.001)
    window.desktop.xdotool("click", 4)
    wait_for(lambda: eye(window)[2] < 4.9)
    assert eye(window)[:2] == pytest.approx((x, y), abs=0.001)
