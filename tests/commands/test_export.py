"""`luster render` to video: the files are decoded by ffmpeg, and compared with what the sketch asked for."""

import os
import pty
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

from harness import LUSTER, PATIENCE, environment, near, render, run, write
from videos import BLUE, GOLD, GREEN, OLD, SCENE, decode, export, frame_numbers, output_of, probe

pytestmark = pytest.mark.usefixtures("in_own_folder")

FORMATS = ["mp4", "webm", "gif"]
NOISE = "void main() { gl_FragColor = vec4(fract(sin(gl_FragCoord.xyx * gl_FragCoord.yyx) * 4375.5), 1.0); }"


def assert_untouched(name, *others):
    assert Path(name).read_bytes() == OLD
    assert sorted(os.listdir()) == sorted([name, *others])


@pytest.mark.parametrize("extension, codec", zip(FORMATS, ["h264", "vp9", "gif"]))
def test_a_video_holds_the_frames_asked_for_upright_and_in_colour(extension, codec):
    name = f"a.{extension}"
    done = export(name, "--frames", "2:11", "--fps", 25)
    assert (done.stdout, done.stderr) == ("", "")
    assert (probe(name)["codec_name"], probe(name)["r_frame_rate"]) == (codec, "25/1")
    frames = decode(name)
    assert frames.shape == (9, 48, 64, 4) and frame_numbers(frames) == list(range(2, 11))
    for frame in frames:
        assert near(frame[8, 8], GOLD, 4) and near(frame[8, 40], GREEN, 4) and near(frame[40, 8], BLUE, 4)
    assert frames[..., 3].min() == 255
    assert sorted(os.listdir()) == [name, "main.lua"]


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_colour_is_tagged_as_srgb_in_bt709(name):
    export(name, "--frame", 0)
    stream = probe(name)
    tags = [stream[key] for key in ("pix_fmt", "color_space", "color_primaries", "color_transfer", "color_range")]
    assert tags == ["yuv420p", "bt709", "bt709", "iec61966-2-1", "tv"]
    luma = output_of("ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-")[8 * 64 + 40]
    assert abs(luma - (16 + 219 / 255 * numpy.dot(GREEN, (0.2126, 0.7152, 0.0722)))) <= 2  # BT.601 is 9 lower


@pytest.mark.parametrize("name, rate", [("a.mp4", 60), ("a.webm", 60), ("a.gif", 50)])
def test_a_video_with_no_range_is_five_seconds(name, rate):
    export(name, size="16x16")
    assert (len(decode(name, "gray")), probe(name)["r_frame_rate"]) == (5 * rate, f"{rate}/1")


def test_a_fractional_rate_is_kept():
    export("a.mp4", "--fps", 29.97, "--seconds", 1)
    assert (len(decode("a.mp4")), probe("a.mp4")["r_frame_rate"]) == (30, "2997/100")


@pytest.mark.parametrize("blend", ["alpha", "add"])
def test_a_transparent_webm_has_the_straight_alpha_of_a_png(blend):
    source = f"function draw() gfx.blend('{blend}') gfx.color(0.8, 0.6, 0.2, 0.5) gfx.rect(0, 0, 32, 16) end"
    export("a.webm", "--transparent", "--frames", "0:3", source=source)
    expected = render("main.lua", "--transparent", "--size", "64x48").getpixel((8, 8))
    assert blend == "add" or near(expected, (*GOLD, 128))
    for frame in decode("a.webm"):
        assert near(frame[8, 8], expected, 4) and frame[40, 8, 3] <= 2


@pytest.mark.parametrize("name", ["a.webm", "a.gif"])
def test_alpha_is_kept_only_when_asked_for(name):
    source = "function draw() gfx.clear(0, 0, 0, 0) gfx.color(0.8, 0.6, 0.2) gfx.rect(app.frame * 32, 0, 16, 16) end"
    export(name, "--frames", "0:2", source=source)
    assert near(decode(name)[1, 8, 8], (0, 0, 0, 255), 4)
    export(name, "--frames", "0:2", "--transparent", source=source)
    last = decode(name)[1]
    assert last[8, 8, 3] <= 2 and near(last[8, 40], (*GOLD, 255), 4)


# The second is planned too long for one palette, and ends early.
@pytest.mark.parametrize("frames", ["0:3", "0:1000000"])
def test_a_gif_s_palette_fits_its_picture(frames):
    source = """function draw()
      for x = 0, 63 do
        gfx.color((60 + x) / 255, (90 + x * 2) / 255, (40 + app.frame * 50) / 255) gfx.rect(x, 0, 1, 48)
      end
      if app.frame == 2 then app.quit() end
    end"""
    export("a.gif", "--frames", frames, source=source)
    expected = [[(60 + x, 90 + x * 2, 40 + frame * 50, 255) for x in range(64)] for frame in range(3)]
    assert abs(decode("a.gif")[:, 20] - expected).max() <= 4  # a fixed palette is off by up to 42


@pytest.mark.parametrize("name", ["a.webm", "a.gif"])
def test_odd_sizes_work(name):
    export(name, "--frames", "0:2", size="65x49")
    frames = decode(name)
    assert frames.shape == (2, 49, 65, 4) and near(frames[1, 8, 8], GOLD, 5) and near(frames[1, 48, 8], BLUE, 5)


@pytest.mark.parametrize("name, options, message", [
    ("a.mp4", ["--size", "65x48"], "even width and height, not 65x48: use --size 66x48"),
    ("a.mp4", ["--transparent"], "holds no alpha: use .mov or .webm"),
    ("a.gif", ["--fps", 60], "at most 50 frames a second"),
    ("a.avi", [], ".mp4, .mov, .webm or .gif"),
])
def test_what_a_format_cannot_hold_is_wrong_usage(name, options, message):
    assert message in export(name, *options, size=None, status=2).stderr
    assert os.listdir() == ["main.lua"]


@pytest.mark.parametrize("name", ["-y.mp4", "pipe:1.mp4", "a b;'c' \"é\" $(d) [e]\n.MP4", "50%d %s.gif", "x:y/a.webm"])
def test_any_name_is_a_name(name):
    os.mkdir("x:y")
    export(name, "--frames", "0:2")
    assert frame_numbers(decode(Path(name).rename("plain"))) == [0, 1]


def test_a_link_is_written_through_and_permissions_are_kept():
    write(".", {"real/a.mp4": OLD})
    os.chmod("real/a.mp4", 0o640)
    os.symlink("real/a.mp4", "link.mp4")
    export("link.mp4", "--frame", 3)
    assert frame_numbers(decode("real/a.mp4")) == [3]
    assert os.path.islink("link.mp4") and os.stat("real/a.mp4").st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
def test_links_to_a_file_that_is_yet_to_be_made_are_written_through(name):
    os.makedirs("far/off")
    os.symlink("far/next", name)
    os.symlink(f"off/{name}", "far/next")
    export(name, "--frame", 3)
    assert frame_numbers(decode(f"far/off/{name}")) == [3]
    assert os.path.islink(name) and os.path.islink("far/next")


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
def test_a_read_only_output_is_refused(name):
    write(".", {name: OLD})
    os.chmod(name, 0o444)
    assert f"{name}: error: the file is read-only" in export(name, status=1).stderr
    assert_untouched(name, "main.lua")


def test_a_sketch_may_end_its_video():
    export("a.mp4", source=SCENE + "function update() if app.frame == 3 then app.quit() end end")
    assert frame_numbers(decode("a.mp4")) == [0, 1, 2, 3]


@pytest.mark.parametrize("source, message", [
    ("function update() if app.frame == 9 then error('oops') end end", "main.lua:1: error: oops"),
    ("app.window{ width = 33, height = 20 }", "even width and height, not 33x20"),
    ("function update() app.window{ width = app.frame < 9 and 32 or 48, height = 20 } end", "from 32x20 to 48x20"),
])
def test_a_fault_in_the_sketch_spares_the_old_file(source, message):
    write(".", {"a.mp4": OLD})
    assert message in export("a.mp4", source=source, size=None, status=1).stderr
    assert_untouched("a.mp4", "main.lua")


SLOW_READER = """
import sys, time
with open(sys.argv[-1].removeprefix("file:"), "wb") as output:
    while chunk := sys.stdin.buffer.raw.read(1 << 16):
        output.write(chunk)
        time.sleep(0.002)
"""


def test_a_slow_encoder_gets_each_large_frame_whole(tmp_path):
    write(".", {"bin/ffmpeg": f"#!{sys.executable}{SLOW_READER}"})
    os.chmod("bin/ffmpeg", 0o755)
    export("a.mp4", "--frames", "0:7", "--samples", 1, source="function draw() gfx.clear(app.frame * 20 / 255) end",
           size="600x480", env=environment(PATH=str(tmp_path / "bin")))
    frames = numpy.fromfile("a.mp4", numpy.uint8).reshape(7, -1, 4)
    assert [numpy.unique(frame[:, :3]).tolist() for frame in frames] == [[20 * number] for number in range(7)]


def test_a_missing_ffmpeg_is_named(tmp_path):
    write(".", {"a.mp4": OLD})
    assert "video need ffmpeg" in export("a.mp4", env=environment(PATH=str(tmp_path)), status=1).stderr
    assert_untouched("a.mp4", "main.lua")


@pytest.mark.parametrize("extension", ["mp4", "png"])
@pytest.mark.parametrize("stem, cause", [("gone/a", "there is no folder 'gone/'"), ("folder", "not an ordinary file"),
                                         ("loop", "Too many levels of symbolic links")])
def test_an_output_that_cannot_be_made_is_named_before_any_frame(stem, cause, extension):
    os.mkdir(f"folder.{extension}")
    os.symlink(f"loop.{extension}", f"loop.{extension}")
    done = export(f"{stem}.{extension}", "--frame", 2, source="function draw() print('drawn') end", status=1)
    assert f"{stem}.{extension}: error: cannot write it: {cause}" in done.stderr and done.stdout == ""


@pytest.mark.parametrize("extension", FORMATS)
def test_a_full_disk_spares_the_old_file(tmp_path, extension):
    """The real ffmpeg, whose writes fail after the first kilobyte."""
    name = f"a.{extension}"
    cramped = f"#!/bin/sh\ntrap '' XFSZ\nulimit -f 2\nexec {shlex.quote(shutil.which('ffmpeg'))} \"$@\"\n"
    write(".", {name: OLD, "bin/ffmpeg": cramped, "noise.frag": NOISE})
    os.chmod("bin/ffmpeg", 0o755)
    done = run("render", "noise.frag", "--size", "96x96", "--frames", "0:3", "-o", name,
               env=environment(PATH=str(tmp_path / "bin")), status=1)
    assert f"{name}: error: cannot write it" in done.stderr and "File too large" in done.stderr
    assert_untouched(name, "bin", "noise.frag")


# A terminal signals the whole group, ffmpeg included; `kill` signals Luster alone.
@pytest.mark.parametrize("send, number", [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGHUP),
                                          (os.kill, signal.SIGTERM)])
def test_an_interruption_spares_the_old_file(send, number):
    write(".", {"a.mp4": OLD, "main.lua": "function update() if app.frame == 200 then print('under way') end end"})
    with subprocess.Popen([LUSTER, "render", "main.lua", "--size", "64x48", "--seconds", "86400", "-o", "a.mp4"],
                          env=environment(), text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        try:
            assert process.stdout.readline() == "under way\n"
            send(process.pid, number)
            errors = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert process.returncode == 1 and "interrupted" in errors and "ffmpeg" not in errors
    assert_untouched("a.mp4", "main.lua")
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_a_render_under_nohup_outlives_a_hang_up():
    write(".", {"main.lua": "function update() if app.frame == 9 then print('under way') io.read() end end" + SCENE})
    with subprocess.Popen(["nohup", LUSTER, "render", "main.lua", "--size", "64x48", "--frames", "0:12", "-o", "a.mp4"],
                          env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGHUP)
        assert process.communicate(timeout=PATIENCE)[1] == b""
    assert process.returncode == 0 and frame_numbers(decode("a.mp4")) == list(range(12))


def test_a_failed_encoder_is_noticed_by_a_run_that_was_told_to_ignore_its_children(tmp_path):
    write(".", {"a.mp4": OLD, "main.lua": SCENE, "bin/ffmpeg": "#!/bin/sh\ncat >/dev/null\nexit 3\n"})
    os.chmod("bin/ffmpeg", 0o755)
    done = subprocess.run([LUSTER, "render", "main.lua", "--size", "64x48", "--frames", "0:2", "-o", "a.mp4"],
                          env=environment(PATH=f"{tmp_path}/bin:{os.environ['PATH']}"), text=True, capture_output=True,
                          timeout=PATIENCE, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert done.returncode == 1 and "ffmpeg failed with status 3" in done.stderr
    assert_untouched("a.mp4", "main.lua", "bin")


def test_an_interruption_of_an_endless_frame_leaves_no_draft():
    write(".", {"a.mp4": OLD, "main.lua": "function draw() print('under way') io.read() end"})
    with subprocess.Popen([LUSTER, "render", "main.lua", "--size", "64x48", "-o", "a.mp4"], env=environment(),
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 1
    assert_untouched("a.mp4", "main.lua")


def test_a_picture_that_does_not_fit_spares_the_old_file():
    write(".", {"a.png": OLD, "noise.frag": NOISE})
    done = subprocess.run([LUSTER, "render", "noise.frag", "--size", "1024x1024", "-o", "a.png"], env=environment(),
                          text=True, capture_output=True, timeout=PATIENCE,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, 1 << 19)))
    assert done.returncode == 1 and "a.png: error: cannot write it: File too large" in done.stderr
    assert_untouched("a.png", "noise.frag")


@pytest.mark.parametrize("options", [[], ["--supersample", 2]])
def test_an_hdr_picture_keeps_light_brighter_than_white(options):
    source = "function draw() gfx.clear(4, 0.5, 1) gfx.blend('add') gfx.color(0, 2, 0) gfx.rect(0, 0, 1, 1) end"
    export("a.hdr", *options, source=source, size="2x1")
    rgbe = numpy.frombuffer(Path("a.hdr").read_bytes()[-8:], numpy.uint8).reshape(2, 4)  # too short to be packed
    assert (rgbe[:, :3] * 2.0 ** (rgbe[:, 3:] - 136.0)).tolist() == [[4, 2.5, 1], [4, 0.5, 1]]


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    shown = b""
    process = subprocess.Popen([LUSTER, *arguments], env=environment(), stdout=theirs, stderr=theirs)
    with process, open(ours, "rb", 0) as screen:
        os.close(theirs)
        with pytest.raises(OSError):  # how a terminal tells of its end
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


def lines_left_by(shown):
    return [line.split("\r\x1b[K")[-1] for line in shown.split("\r\n")]


@pytest.mark.parametrize("name", ["a.mp4", "a_%d.png"])
def test_a_terminal_shows_progress_and_is_left_clean(name):
    write(".", {"main.lua": "function update() if app.frame == 1 then print('hello') end end"})
    shown = on_a_terminal("render", "main.lua", "--size", "64x48", "--frames", "0:4", "-o", name)
    assert re.search(r"\[#{6} {18}\] 1/4 frames, \d+:\d\d left", shown) and "4/4 frames" in shown
    assert lines_left_by(shown) == ["hello", ""]


def test_an_error_gets_a_line_of_its_own_on_a_terminal():
    write(".", {"main.lua": "function update() if app.frame == 1 then error('oops') end end"})
    shown = on_a_terminal("render", "main.lua", "--size", "64x48", "-o", "a.mp4")
    assert "1/300 frames" in shown and lines_left_by(shown)[0] == "main.lua:1: error: oops"
