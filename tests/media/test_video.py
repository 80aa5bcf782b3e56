"""Videos and animations as textures."""

import os
import shutil
import signal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from desktop import desktop, running, wait_for, windowed
from harness import environment, near, png, render, run, write
from media import GREY_STEP, RATE, animation, counting_clip, ffmpeg, sine, sound_of, wav
from videos import decode, output_of, probe

__all__ = ["desktop", "windowed"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

COUNT = f"""clip = gfx.load_video("%s", {{ %s }})
function draw() shown = math.floor(clip:get_pixel(1, 1) * 255 / {GREY_STEP} + 0.5) print(shown) end"""
COPY = """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }"""
QUARTERS = [[(200, 40, 40), (40, 160, 60)], [(50, 80, 220), (230, 230, 230)]]
EXACT = "flags=accurate_rnd+full_chroma_int"
# It drops frames, and keeps the times of the rest.
UNEVEN = "-vf select=lt(n\\,3)+eq(n\\,10)+gt(n\\,55) -f matroska -c:v ffv1"


def shown(name, frames, fps=60, options=""):
    write(".", {"main.lua": COUNT % (name, options)})
    done = run("render", "main.lua", "--size", "8x8", "--fps", fps, "--frame", frames - 1, "-o", "out.png")
    assert done.stderr == ""
    return list(map(int, done.stdout.split()))


def quarters(name):
    write(".", {"copy.fs": COPY})
    picture = render("copy.fs", name, "--transparent")
    return picture.size, [picture.getpixel((picture.width * x // 4,
                                            picture.height * y // 4)) for y in (1, 3) for x in (1, 3)]


def encode(name, options, colors=QUARTERS, side=16):
    write(".", {"in.png": png(np.array(colors).repeat(side, 0).repeat(2 * side, 1))})
    ffmpeg("-loop 1 -t 0.2 -i in.png", options, name)


@pytest.mark.parametrize("name, options, rate, fps", [
    ("a.mp4", "-c:v mpeg4 -q:v 1 -bf 2 -pix_fmt yuv420p", "30000/1001", 60),
    ("a.mkv", "-c:v ffv1", "30", 60),
    ("a.ts", "-c:v mpeg2video -q:v 1 -bf 2 -pix_fmt yuv420p", "25", 24),
    ("a.avi", "-c:v png", "24", 7),
])
def test_an_export_has_the_exact_frame_through_loops(name, options, rate, fps):
    counting_clip(name, options, rate=rate, size="640x360" if name == "a.mp4" else "32x16", frames=30)
    assert shown(name, 3 * fps, fps) == [int(Fraction(n, fps) * Fraction(rate)) % 30 for n in range(3 * fps)]


def test_seeks_find_the_exact_frame(live):
    counting_clip("a.mp4", "-c:v mpeg4 -q:v 1 -bf 2 -g 25 -pix_fmt yuv420p", rate="5", size="640x480")
    write(".", {"copy.fs": COPY})
    session = live({"copy.fs": COPY}, "a.mp4", "--fps", 10)
    for frame in (99, 20, 118, 51, 50, 243, 1):
        session.command(f"seek {frame + 1}")
        assert round(session.picture().getpixel((3, 3))[1] / GREY_STEP) == frame // 2 % 60


def test_a_frame_holds_until_the_next_at_an_uneven_rate():
    counting_clip("a.mkv", UNEVEN, rate="5")
    assert shown("a.mkv", 60, 5) == [0, 1] + [2] * 8 + [10] * 46 + [56, 57, 58, 59]
    write(".", {"copy.fs": COPY})
    assert render("copy.fs", "a.mkv", "--fps", 5, "--frame", 50).getpixel((3, 3))[1] == 10 * GREY_STEP


@pytest.mark.parametrize("kind", ["gif", "webp"])
def test_an_animation_keeps_its_delays(kind):
    write(".", {f"a.{kind}": animation(kind, [100, 300, 50, 150])})
    turn = [0] * 2 + [1] * 6 + [2] + [3] * 3
    assert shown(f"a.{kind}", 24, 20) == turn * 2
    assert shown(f"a.{kind}", 24, 20, "loop = false") == turn + [3] * 12


@pytest.mark.parametrize("options, side", [
    (f"-vf scale=out_color_matrix=bt709:{EXACT},format=yuv420p -colorspace bt709", 16),
    (f"-vf scale=out_color_matrix=bt601:out_range=pc:{EXACT},format=yuv444p -colorspace bt470bg -color_range pc", 360),
    (f"-vf scale=out_color_matrix=bt601:{EXACT},format=yuv420p10le,setparams=colorspace=unknown", 16),
    (f"-vf scale=out_color_matrix=bt709:{EXACT},format=yuv420p,setparams=colorspace=unknown", 360),
], ids=["709", "full 601", "untagged", "untagged HD"])
def test_colours_come_back(options, side):
    encode("a.mkv", f"{options} -c:v ffv1", side=side)
    assert all(map(near, quarters("a.mkv")[1], sum(QUARTERS, [])))


# sRGB's (200, 40, 40) in Display P3, and BT.2408's codes for an 18% grey, which is 26 of white's 203 nits.
@pytest.mark.parametrize("stored, primaries, transfer, expected", [
    ((184, 56, 49), "smpte432", "iec61966-2-1", (200, 40, 40)),
    ((97, 97, 97), "bt2020", "smpte2084", (100, 100, 100)),
    ((97, 97, 97), "bt2020", "arib-std-b67", (100, 100, 100)),
])
def test_wide_and_bright_colours_become_srgb(stored, primaries, transfer, expected):
    encode("a.mkv", f"-vf scale=out_color_matrix=bt709:{EXACT},format=yuv444p10le,setparams=colorspace=bt709:"
           f"color_primaries={primaries}:color_trc={transfer} -colorspace bt709 -color_primaries {primaries} "
           f"-color_trc {transfer} -c:v ffv1", [[stored] * 2] * 2)
    assert near(quarters("a.mkv")[1][0], expected, 3)


@pytest.mark.parametrize("name, options", [("a.webm", "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuva420p"),
                                           ("a.mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le")])
def test_alpha_is_kept(name, options):
    colors = [[(200, 40, 40, 255), (40, 160, 60, 128)], [(0, 0, 0, 0), (230, 230, 230, 64)]]
    encode(name, f"-sws_{EXACT.replace('=', ' ')} {options}", colors)
    write(".", {"main.lua": f"function draw() gfx.clear(0, 0, 1) gfx.image(gfx.load_video('{name}'), 0, 0) end"})
    picture = render("main.lua", "--size", "64x32")
    blended = [[c * color[3] / 255 + blue * (1 - color[3] / 255) for c,
                blue in zip(color, (0, 0, 255))] for color in sum(colors, [])]
    assert all(near(picture.getpixel(at), color, 4) for at,
               color in zip([(16, 8), (48, 8), (16, 24), (48, 24)], blended))


def test_a_phones_clip_is_upright_with_square_pixels(tmp_path):
    encode("a.mov", "-vf setsar=2 -c:v png")
    assert quarters("a.mov")[0] == (128, 32)
    encode("b.mov", "-c:v png")
    data, one = (tmp_path / "b.mov").read_bytes(), 0x10000
    start = data.index(b"tkhd") + 44
    clockwise = b"".join(value.to_bytes(4, "big", signed=True) for value in (0, one, 0, -one, 0))
    write(".", {"b.mov": data[:start] + clockwise + data[start + 20:]})
    size, colors = quarters("b.mov")
    assert size == (32, 64) and all(map(near, colors, [QUARTERS[1][0], QUARTERS[0][0], QUARTERS[1][1], QUARTERS[0][1]]))


def test_a_filtered_clip_keeps_its_size_rate_length_and_sound():
    write(".", {"copy.fs": COPY, "in.wav": wav(sine(300, 1))})
    counting_clip("in.mkv", "-c:v ffv1 -c:a pcm_f32le", frames=25, rate="25", sound="in.wav")
    assert run("render", "copy.fs", "in.mkv", "-o", "out.mov").stderr == ""
    frames = decode("out.mov")
    assert frames.shape == (25, 16, 32, 4) and probe("out.mov")["r_frame_rate"] == "25/1"
    assert [round(frame[3, 3, 1] / GREY_STEP) for frame in frames] == list(range(25))
    assert sound_of("out.mov")[:, 0] == pytest.approx(sine(300, 1), abs=1e-5)


def test_a_videos_sound_is_asked_for_and_loops_with_the_picture():
    write(".", {"in.wav": wav(sine(300, 0.25))})
    counting_clip("in.mkv", "-c:v ffv1 -c:a pcm_f32le", frames=5, rate="10", sound="in.wav")
    for options in ("", "sound = true"):
        write(".", {"main.lua": COUNT % ("in.mkv", options)})
        run("render", "main.lua", "--size", "16x16", "--seconds", 1, "-o", "out.mov")
        assert (b"audio" in output_of("ffprobe", "-v", "error", "-show_streams", "out.mov")) == bool(options)
    assert sound_of("out.mov")[:, 0] == pytest.approx(np.tile(np.pad(sine(300, 0.25), (0, RATE // 4)), 2), abs=1e-5)


@pytest.mark.parametrize("change, gain",
                         [("clip = nil", 0), ("sound:stop()", 0), ("sound:set_volume(0.5)", 0.5), ("", 1)])
def test_a_videos_sound_obeys_the_sketch(change, gain):
    write(".", {"in.wav": wav(sine(300, 1)), "main.lua": f"""
        clip, sound = gfx.load_video("in.mkv", {{ sound = true }}), app.load_sound("in.mkv")
        function draw() if app.frame < 15 then gfx.image(clip, 0, 0) else {change} end end"""})
    counting_clip("in.mkv", "-c:v ffv1 -c:a pcm_f32le", frames=2, rate="4", sound="in.wav")
    run("render", "main.lua", "--size", "16x16", "--seconds", 1, "-o", "out.mov")
    left = sound_of("out.mov")[:, 0]
    assert left[:RATE // 4].max() > 0.49
    assert left[RATE // 2:] == pytest.approx(gain * sine(300, 1)[RATE // 2:], abs=1e-5)


def test_an_audio_input_hears_the_clip_in_step_with_its_picture():
    hearing = COPY.replace("}]", '}, {"NAME": "s", "TYPE": "audio"}]').replace("; }", " + IMG_THIS_PIXEL(s); }")
    write(".", {"in.wav": wav(sine(300, 0.25)), "a.fs": hearing})
    counting_clip("in.mkv", "-c:v ffv1 -c:a pcm_f32le", frames=5, rate="10", sound="in.wav")
    run("render", "a.fs", "in.mkv", "--seconds", 1, "-o", "out.mov")
    assert sound_of("out.mov")[:, 0] == pytest.approx(np.tile(np.pad(sine(300, 0.25), (0, RATE // 4)), 2), abs=1e-5)


@pytest.mark.parametrize("name, options", [("a.apng", ""), ("a.mkv", "-c:v ffv1 -live 1")])
def test_a_clip_that_states_no_length_plays_whole(name, options):
    counting_clip(name, options, frames=5, rate="10")
    assert shown(name, 10, 10) == [0, 1, 2, 3, 4] * 2


def test_a_slide_show_can_be_entered_late():
    counting_clip("a.mkv", "-c:v ffv1", rate="1/5", size="640x480")
    write(".", {"main.lua": "function draw() if app.time >= 214 then gfx.image(gfx.load_video('a.mkv'), 0, 0) end end"})
    assert render("main.lua", "--size", "8x8", "--fps", 0.5, "--frame", 107).getpixel((3, 3))[1] == 42 * GREY_STEP


def test_a_gif_shows_its_first_frame_without_ffmpeg():
    write(".", {"copy.fs": COPY, "a.gif": animation("gif", [100, 100])})
    log = run("render", "copy.fs", "a.gif", "--size", "8x8", "-o", "out.png", env=environment(PATH="/nowhere")).stderr
    assert log.count("warning") == 1 and "first frame" in log


def test_a_video_follows_saves_and_rewinds(live):
    counting_clip("a.mkv", "-c:v ffv1")
    source = COUNT % ("a.mkv", "") + " first = clip:get_pixel(1, 1)"
    session = live(source, "--fps", 30)
    session.step(20)
    session.save("main.lua", source + " -- saved")
    session.step()
    assert session.eval("shown .. ' ' .. first") == "20 0.0"
    counting_clip("a.mkv", "-c:v ffv1", frames=10, size="16x16")
    session.step(3)
    assert session.eval("shown .. ' ' .. clip:get_size()") == "3 16"
    session.command("seek 14")
    session.step()
    assert session.eval("shown") == "4"
    session.save("main.lua", COUNT % ("a.mkv", "loop = false"))
    session.step()
    assert session.eval("shown") == "9"


def test_a_cut_clip_warns_once_and_ends_where_it_was_cut(tmp_path):
    counting_clip("a.mkv", "-c:v rawvideo -pix_fmt yuv420p -cluster_size_limit 0")
    write(".", {"a.mkv": (whole := (tmp_path / "a.mkv").read_bytes())[:len(whole) // 2], "copy.fs": COPY})
    done = run("render", "copy.fs", "a.mkv", "-o", "out.mov")
    assert done.stderr == "a.mkv: warning: the file is cut short or damaged, so only a part of it plays\n"
    assert 28 <= len(decode("out.mov")) <= 30


def test_a_playlist_cannot_reach_the_network():
    write(".", {"copy.fs": COPY, "a.mp4": "ffconcat version 1.0\nfile 'http://127.0.0.1:9/a.mp4'\n"})
    log = run("render", "copy.fs", "a.mp4", "-o", "out.png", status=1).stderr
    assert log.startswith("a.mp4: error: ") and "refused" not in log


def test_a_decoder_that_fails_after_a_seek_fails_the_export(tmp_path):
    counting_clip("a.mkv", "-c:v ffv1", rate="1", size="640x480")
    write(".", {"copy.fs": COPY, "bin/ffmpeg": f"""#!/bin/sh
        case "$*" in *scale=640*) echo no memory >&2; exit 1;; esac
        exec {shutil.which("ffmpeg")} "$@" """})
    (tmp_path / "bin/ffmpeg").chmod(0o755)
    env = environment(PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    log = run("render", "copy.fs", "a.mkv", "--fps", 1, "--frame", 50, "-o", "out.png", env=env, status=1).stderr
    assert "a.mkv: error: " in log and "no memory" in log and not (tmp_path / "out.png").exists()


def test_a_window_runs_on_while_the_decoder_is_stuck(windowed):
    counting_clip("a.mkv", "-c:v ffv1", rate="10", size="640x480")
    window = windowed(COUNT.replace("print(shown)", "") % ("a.mkv", ""), "--size", "64x48")
    window.wait_until("shown ~= nil and shown > 0")
    [decoder] = [int(child) for path in Path(f"/proc/{window.process.pid}/task").glob("*/children")
                 for child in path.read_text().split()]
    os.kill(decoder, signal.SIGSTOP)
    try:
        window.wait_until("app.time > 3.5")
        assert int(window.eval("shown")) < 30
    finally:
        os.kill(decoder, signal.SIGCONT)
    window.wait_until("shown > 35")


def test_memory_does_not_grow_as_a_clip_plays(live):
    ffmpeg("-f lavfi -i testsrc2=s=640x360:d=12 -c:v mpeg4 a.mp4")
    session = live("clip = gfx.load_video('a.mp4') function draw() gfx.image(clip, 0, 0) end", "--fps", 25)

    def resident():
        return int(Path(f"/proc/{session.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    session.step(50)
    before = resident()
    session.step(240)
    assert resident() - before < 240 * 640 * 360 * 4 / 4


CAMERA = "camera = input.camera() function draw() gfx.image(camera, 0, 0, app.width, app.height) end"


def test_a_file_stands_in_for_the_camera():
    counting_clip("a.mkv", "-c:v ffv1")
    write(".", {"main.lua": CAMERA})
    assert render("main.lua", "--size", "8x8", "--camera", "a.mkv", "--frame", 41).getpixel((3, 3))[1] == 20 * GREY_STEP


def test_a_live_camera_shows_its_newest_picture_and_may_come_back(live):
    os.mkfifo("camera")

    def filming(color):
        return running("ffmpeg", "-v", "error", "-y", "-re", "-f", "lavfi", "-i", f"color={color}:s=32x16,format=rgba",
                       "-c:v", "rawvideo", "-flush_packets", "1", "-f", "nut", "camera")

    def sees(color):
        session.step()
        return near(session.picture().getpixel((3, 3)), color)

    with filming("0xff0000"):
        session = live(CAMERA, "--camera", "camera")
        assert sees((255, 0, 0)) and session.eval("camera:get_size()") == "32"
    wait_for(lambda: sees((255, 0, 0)) and "the camera has stopped" in session.log)
    with filming("0x0000ff"):
        wait_for(lambda: sees((0, 0, 255)))
    assert session.log.count("warning") == 1


def test_a_missing_camera_warns_once_and_moves(live):
    session = live(CAMERA.replace("camera()", "camera('no such camera')"), "--fps", 2)
    session.step()
    first = session.picture()
    session.step()
    assert session.picture() != first and session.errors() == []
    assert session.log.count("warning") == 1 and "no camera called 'no such camera'" in session.log
