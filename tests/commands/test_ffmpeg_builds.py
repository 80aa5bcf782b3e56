"""Video through an ffmpeg that lacks an encoder. `make test-versions` adds real builds of that kind."""

import os
import shlex
import shutil

import pytest

from desktop import desktop, windowed
from harness import near, write
from videos import BLUE, GOLD, GREEN, LIVE_SCENE, decode, export, frame_numbers, probe, recording, saved_clip

__all__ = ["desktop", "windowed"]

pytestmark = pytest.mark.usefixtures("in_own_folder")

H264 = ["libx264", "libopenh264"]
TAGS = {"color_space": "bt709", "color_primaries": "bt709", "color_transfer": "iec61966-2-1", "color_range": "tv"}


@pytest.fixture
def ffmpeg_without(tmp_path, monkeypatch):
    """Puts an ffmpeg on the path that cannot encode with the given encoders, and is otherwise the real one."""
    def install(*encoders):
        refusals = "".join(f'case $* in *"-vf "*" {name} "*) echo "Unknown encoder {name}" >&2; exit 1 ;; esac\n'
                           for name in encoders)
        write(tmp_path, {"bin/ffmpeg": f'#!/bin/sh\n{refusals}exec {shlex.quote(shutil.which("ffmpeg"))} "$@"\n'})
        os.chmod(tmp_path / "bin/ffmpeg", 0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    return install


@pytest.mark.parametrize("lacking, codec, warning", [
    (H264, "vp9", "is VP9"),
    ([*H264, "libvpx-vp9"], "mpeg4", "browsers do not play"),
])
def test_the_next_best_encoder_gives_the_same_frames_and_colours(ffmpeg_without, lacking, codec, warning):
    ffmpeg_without(*lacking)
    assert warning in export("a.mp4", "--frames", "0:5").stderr
    assert probe("a.mp4").items() >= {"codec_name": codec, **TAGS}.items()
    frames = decode("a.mp4")
    assert frame_numbers(frames) == list(range(5))
    for frame in frames:
        assert near(frame[8, 8], GOLD, 4) and near(frame[8, 40], GREEN, 4) and near(frame[40, 8], BLUE, 4)
    assert sorted(os.listdir()) == ["a.mp4", "bin", "main.lua"]


def test_with_no_encoder_at_all_one_is_named(ffmpeg_without):
    ffmpeg_without("libvpx-vp9")
    assert "Unknown encoder libvpx-vp9" in export("a.webm", status=1).stderr
    assert not os.path.exists("a.webm")


def test_a_picture_too_small_for_openh264_is_still_an_mp4():
    export("a.mp4", "--frames", "0:2", size="8x8")
    assert near(decode("a.mp4")[1, 4, 4], GOLD, 4)


@pytest.mark.parametrize("lacking", [[], H264, [*H264, "libvpx-vp9"]], ids=["best", "vp9", "mpeg4"])
def test_a_recording_has_its_colours_and_no_repeated_frames(ffmpeg_without, windowed, lacking):
    ffmpeg_without(*lacking)
    window = windowed(LIVE_SCENE)
    window.command("pause")
    recording(window)
    window.eval("corner = { 0.2, 0.7, 0.3 }")
    window.command("step")
    clip = saved_clip(window)
    frames = decode(clip)
    assert probe(clip).items() >= TAGS.items() and len(frames) <= 3
    assert near(frames[0, 8, 8], GOLD, 8) and near(frames[-1, 8, 8], GREEN, 8)
