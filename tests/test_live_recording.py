"""F9 in a real window: the clips are decoded by ffmpeg."""

import os
import signal
import subprocess
import time

import pytest

from desktop import Desktop, desktop, wait_for, windowed
from harness import LUSTER, PATIENCE, near, write
from test_export import BLUE, GOLD, GREEN, OLD, decode, probe

__all__ = ["desktop", "windowed"]

SKETCH = """
app.window{ width = 161, height = 121 }
corner, frames = { 0.8, 0.6, 0.2 }, 0
function draw()
  assert(not broken, "oops")
  frames = frames + 1
  gfx.clear(0.2, 0.4, 0.6)
  gfx.color(corner) gfx.rect(0, 0, app.width / 4, app.height / 4)
end
"""


def drafts(folder):
    return list(folder.glob(".luster-*"))


def recording(window):
    window.wait_until("app.width == 161 and app.height == 121 and frames > 0")
    window.keys("F9")
    wait_for(lambda: drafts(window.folder), lambda: window.log)
    window.command("status")
    return window


def saved_clip(window, name="luster-001.mp4"):
    window.keys("F9")
    wait_for(lambda: f"saved {name}" in window.log, lambda: window.log)
    assert not drafts(window.folder)
    return window.folder / name


def change_corner(window):
    window.eval("corner, frames = { 0.2, 0.7, 0.3 }, 0")
    window.wait_until("frames > 0")


def assert_scene(frame, corner):
    """Nothing else is there, such as a mark or an error."""
    assert frame.shape == (120, 160, 4)
    assert abs(frame[:24, :32, :3] - corner).max() <= 8
    assert abs(frame[40:, :, :3] - BLUE).max() <= 8 and abs(frame[:, 48:, :3] - BLUE).max() <= 8


@pytest.mark.parametrize("options", [[], ["--fps", 5], ["--no-vsync"]])
def test_a_clip_lasts_as_long_as_the_recording_did(windowed, options):
    window = windowed(SKETCH, *options)
    before = time.monotonic()
    recording(window)
    started = time.monotonic()
    time.sleep(0.4)
    change_corner(window)
    window.command("pause")
    time.sleep(0.4)
    least = time.monotonic() - started
    clip = saved_clip(window)
    assert least - 0.05 <= float(probe(clip)["duration"]) <= time.monotonic() - before + 0.05
    assert probe(clip)["color_space"] == "bt709"
    frames = decode(clip)
    assert_scene(frames[0], GOLD)
    assert_scene(frames[-1], GREEN)


def test_a_fault_leaves_the_last_good_picture(windowed):
    window = recording(windowed(SKETCH))
    window.eval("broken = true")
    wait_for(window.errors)
    for frame in decode(saved_clip(window)):
        assert_scene(frame, GOLD)


def test_a_resized_window_is_fitted_in(windowed):
    window = recording(windowed(SKETCH))
    window.resize(400, 150)
    window.wait_until("app.width == 400 and app.height == 150")
    change_corner(window)
    frames = decode(saved_clip(window))
    assert_scene(frames[0], GOLD)
    expected = {(20, 80): (0, 0, 0), (37, 20): GREEN, (37, 60): BLUE, (82, 150): BLUE, (100, 80): (0, 0, 0)}
    assert all(near(frames[-1][at], color, 8) for at, color in expected.items())


def test_a_clip_replaces_no_file(windowed, tmp_path):
    write(tmp_path, {"luster-001.mp4": OLD})
    window = recording(windowed(SKETCH))
    write(tmp_path, {"luster-002.mp4": OLD})
    assert_scene(decode(saved_clip(window, "luster-003.mp4"))[-1], GOLD)
    assert_scene(decode(saved_clip(recording(window), "luster-004.mp4"))[-1], GOLD)
    assert [(tmp_path / f"luster-00{number}.mp4").read_bytes() for number in (1, 2)] == [OLD, OLD]


def test_quitting_saves_the_clip(windowed, tmp_path):
    window = recording(windowed(SKETCH))
    change_corner(window)
    window.close()
    assert_scene(decode(tmp_path / "luster-001.mp4")[-1], GREEN)


def test_ctrl_c_saves_the_clip(desktop, tmp_path):
    desktop.reset()
    write(tmp_path, {"main.lua": SKETCH + "function update() if frames == 1 then print('ready') end end"})
    with subprocess.Popen([LUSTER, "main.lua", "--timeout", "0"], cwd=tmp_path, env=desktop.env,
                          stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            process.stdout.readline()
            desktop.xdotool("windowactivate", "--sync", int(wait_for(desktop.managed_windows)[0], 16), "key", "F9")
            wait_for(lambda: any(draft.stat().st_size for draft in drafts(tmp_path)))
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
    assert near(decode(tmp_path / "luster-001.mp4")[-1, 8, 8], GOLD, 8)


@pytest.mark.parametrize("ffmpeg, message", [(None, "video needs ffmpeg"), ("echo no room >&2; exit 1", "no room")])
def test_the_session_outlives_a_missing_or_failing_ffmpeg(desktop, windowed, tmp_path, monkeypatch, ffmpeg, message):
    if ffmpeg:
        write(tmp_path, {"bin/ffmpeg": f"#!/bin/sh\n{ffmpeg}\n"})
        os.chmod(tmp_path / "bin/ffmpeg", 0o755)
    with monkeypatch.context() as patch:
        patch.setattr(desktop, "tool", Desktop(desktop.display, tmp_path).tool)  # which keeps the whole PATH
        patch.setitem(desktop.env, "PATH", str(tmp_path / "bin"))
        window = windowed(SKETCH)
    window.keys("F9")
    wait_for(lambda: message in window.log, lambda: window.log)
    change_corner(window)
    assert not drafts(tmp_path) and not list(tmp_path.glob("*.mp4"))
