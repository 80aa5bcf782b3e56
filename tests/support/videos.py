"""Makes videos, by `luster render` and by F9 in a window, and decodes them with ffmpeg."""

import functools
import json
import subprocess

import numpy

from desktop import wait_for
from harness import run, write

BLUE, GOLD, GREEN = (51, 102, 153), (204, 153, 51), (51, 179, 77)
# The bottom right corner tells the frame's number.
SCENE = """
function draw()
  gfx.clear(0.2, 0.4, 0.6)
  gfx.color(0.8, 0.6, 0.2) gfx.rect(0, 0, 16, 16)
  gfx.color(0.2, 0.7, 0.3) gfx.rect(32, 0, 16, 16)
  local grey = app.frame % 12 * 20 / 255
  gfx.color(grey, grey, grey) gfx.rect(48, 32, 16, 16)
end
"""
OLD = b"an earlier export"
LIVE_SCENE = """
app.window{ width = 161, height = 121 }
corner, frames = { 0.8, 0.6, 0.2 }, 0
function draw()
  assert(not broken, "oops")
  frames = frames + 1
  gfx.clear(0.2, 0.4, 0.6)
  gfx.color(corner) gfx.rect(0, 0, app.width / 4, app.height / 4)
end
"""


def export(name, *options, source=SCENE, size="64x48", **how):
    write(".", {"main.lua": source})
    return run("render", "main.lua", "-o", name, *(["--size", size] if size else []), *options, **how)


def output_of(*command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout


def probe(name):
    return json.loads(output_of("ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{name}"))["streams"][0]


@functools.cache
def every_frame():
    is_recent = b"-fps_mode" in output_of("ffmpeg", "-v", "error", "-h", "full")
    return ["-fps_mode" if is_recent else "-vsync", "passthrough"]


def decode(name, pixel_format="rgba"):
    """Returns frames of rows of pixels, as whole numbers."""
    stream = probe(name)
    decoder = ["-c:v", "libvpx-vp9"] if stream["codec_name"] == "vp9" else []  # ffmpeg's own drops alpha
    raw = output_of("ffmpeg", "-v", "error", *decoder, "-i", f"file:{name}", *every_frame(), "-sws_flags",
                    "accurate_rnd+full_chroma_int", "-pix_fmt", pixel_format, "-f", "rawvideo", "-")
    channels = 1 if pixel_format == "gray" else 4
    return numpy.frombuffer(raw, numpy.uint8).reshape(-1, stream["height"], stream["width"], channels).astype(int)


def frame_numbers(frames):
    return [round(frame[40, 56, 1] / 20) for frame in frames]


def partial_files(folder):
    return list(folder.glob(".luster-*"))


def recording(window):
    window.wait_until("app.width == 161 and app.height == 121 and frames > 0")
    window.keys("F9")
    wait_for(lambda: partial_files(window.folder), lambda: window.log)
    window.command("status")
    return window


def saved_clip(window, name="luster-001.mp4"):
    window.keys("F9")
    wait_for(lambda: f"saved {name}" in window.log, lambda: window.log)
    assert not partial_files(window.folder)
    return window.folder / name
