"""F9 in a real window: the clips are decoded by ffmpeg."""

import contextlib
import os
import signal
import subprocess
import time

import pytest

from desktop import Desktop, desktop, wait_for, windowed
from harness import LUSTER, PATIENCE, near, wait_until_busy, write
from videos import BLUE, GOLD, GREEN, LIVE_SCENE, OLD, decode, partial_files, probe, recording, saved_clip

__all__ = ["desktop", "windowed"]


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
    window = windowed(LIVE_SCENE, *options)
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
    window = recording(windowed(LIVE_SCENE))
    window.eval("broken = true")
    wait_for(window.errors)
    for frame in decode(saved_clip(window)):
        assert_scene(frame, GOLD)


def test_a_resized_window_is_fitted_in(windowed):
    window = recording(windowed(LIVE_SCENE))
    window.resize(400, 150)
    window.wait_until("app.width == 400 and app.height == 150")
    change_corner(window)
    frames = decode(saved_clip(window))
    assert_scene(frames[0], GOLD)
    expected = {(20, 80): (0, 0, 0), (37, 20): GREEN, (37, 60): BLUE, (82, 150): BLUE, (100, 80): (0, 0, 0)}
    assert all(near(frames[-1][at], color, 8) for at, color in expected.items())


def test_a_clip_replaces_no_file(windowed, tmp_path):
    write(tmp_path, {"luster-001.mp4": OLD})
    window = recording(windowed(LIVE_SCENE))
    write(tmp_path, {"luster-002.mp4": OLD})
    assert_scene(decode(saved_clip(window, "luster-003.mp4"))[-1], GOLD)
    assert_scene(decode(saved_clip(recording(window), "luster-004.mp4"))[-1], GOLD)
    assert [(tmp_path / f"luster-00{number}.mp4").read_bytes() for number in (1, 2)] == [OLD, OLD]


def test_quitting_saves_the_clip(windowed, tmp_path):
    window = recording(windowed(LIVE_SCENE))
    change_corner(window)
    window.close()
    assert_scene(decode(tmp_path / "luster-001.mp4")[-1], GREEN)


@contextlib.contextmanager
def recording_with_no_control(desktop, folder, extra=""):
    """Yields the process, in a group of its own, and its window, once the clip has a picture."""
    desktop.reset()
    write(folder, {"main.lua": LIVE_SCENE + "function update() if frames == 1 then print('ready') end %s end" % extra})
    with subprocess.Popen([LUSTER, "main.lua", "--timeout", "0"], cwd=folder, env=desktop.env, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        try:
            process.stdout.readline()
            window = int(wait_for(desktop.managed_windows)[0], 16)
            desktop.xdotool("windowactivate", "--sync", window, "key", "F9")
            wait_for(lambda: any(draft.stat().st_size for draft in partial_files(folder)))
            yield process, window
        finally:
            process.kill()


def assert_clip_was_kept(folder):
    assert not partial_files(folder)
    assert near(decode(folder / "luster-001.mp4")[-1, 8, 8], GOLD, 8)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP], ids=lambda number: number.name)
def test_ctrl_c_or_closing_the_terminal_saves_the_clip(desktop, tmp_path, number):
    with recording_with_no_control(desktop, tmp_path) as (process, _):
        os.killpg(process.pid, number)
        assert process.wait(PATIENCE) == 0
    assert_clip_was_kept(tmp_path)


def test_an_interruption_of_an_endless_frame_saves_the_clip(desktop, tmp_path):
    endless = """if io.open('block') then
      print('stuck') table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1) end"""
    with recording_with_no_control(desktop, tmp_path, endless) as (process, _):
        write(tmp_path, {"block": ""})
        assert process.stdout.readline() == b"stuck\n"
        wait_until_busy(process)
        process.terminate()
        assert process.wait(PATIENCE) == 1
    assert_clip_was_kept(tmp_path)


def test_losing_the_x_server_saves_the_clip(desktop, tmp_path):
    with recording_with_no_control(desktop, tmp_path) as (process, window):
        desktop.xdotool("windowkill", window)
        assert process.wait(PATIENCE) != 0
    assert_clip_was_kept(tmp_path)


def test_a_screenshot_passes_over_whatever_has_its_name(windowed, tmp_path):
    (tmp_path / "luster-001.png").mkdir()
    (tmp_path / "luster-002.png").symlink_to("nowhere")
    window = windowed(LIVE_SCENE)
    window.keys("F12")
    wait_for(lambda: "saved luster-003.png" in window.log, lambda: window.log)


def test_a_window_at_a_fixed_step_has_the_real_date(desktop, windowed, monkeypatch):
    monkeypatch.setitem(desktop.env, "TZ", "EAST-13")
    before = int(time.time())
    window = windowed(LIVE_SCENE, "--fps", 30)
    assert before - 1 <= int(window.eval("os.time()")) <= time.time()
    assert window.eval("os.date('%z')") == "+1300"


@pytest.mark.parametrize("ffmpeg, message", [(None, "video need ffmpeg"), ("echo no room >&2; exit 1", "no room")])
def test_the_session_outlives_a_missing_or_failing_ffmpeg(desktop, windowed, tmp_path, monkeypatch, ffmpeg, message):
    if ffmpeg:
        write(tmp_path, {"bin/ffmpeg": f"#!/bin/sh\n{ffmpeg}\n"})
        os.chmod(tmp_path / "bin/ffmpeg", 0o755)
    with monkeypatch.context() as patch:
        patch.setattr(desktop, "tool", Desktop(desktop.display, tmp_path).tool)  # which keeps the whole PATH
        patch.setitem(desktop.env, "PATH", str(tmp_path / "bin"))
        window = windowed(LIVE_SCENE)
    window.keys("F9")
    wait_for(lambda: message in window.log, lambda: window.log)
    change_corner(window)
    assert not partial_files(tmp_path) and not list(tmp_path.glob("*.mp4"))
