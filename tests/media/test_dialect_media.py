"""What each dialect gets of sounds and videos."""

import json

import numpy as np
import pytest

from harness import environment, near, png, render, run, write
from media import GREY_STEP, RATE, counting_clip, ffmpeg, pitch, sine, sound_of, wav
from shadertoy_json import from_api, link, tab

pytestmark = pytest.mark.usefixtures("in_own_folder")

# It lies in the middle of the 100th bin.
TONE = 100 * RATE / 2048
CHANNEL = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel%d, p / iResolution.xy); }"
SOUND = "vec2 mainSound(int n, float t) { return vec2(sin(6.2831853 * PITCH * t) * 0.5, float(n) / 441000.0); }"
BLACK = "void mainImage(out vec4 c, vec2 p) { c = vec4(0); }"


def rows(*arguments, size="512x2"):
    """The red of each row, from v = 0."""
    return np.asarray(render(*arguments, "--size", size, "--frame", 30))[::-1, :, 0].astype(int)


@pytest.mark.parametrize("main, arguments, is_heard", [
    ({"a.json": from_api(tab("image", CHANNEL % 1, link("music", 1, src="/media/a/song.wav")))}, [], True),
    ({"a.json": from_api(tab("image", CHANNEL % 1, link("texture", 0, src="a.png"), link("musicstream", 1)))},
     ["song.wav", "b.png"], True),
    ({"a.json": from_api(tab("image", CHANNEL % 0, link("mic")))}, ["--microphone", "song.wav"], False),
    ({"a.glsl": '#iChannel2 "file://song.wav"\n' + CHANNEL % 2}, [], True),
    ({"a.glsl": CHANNEL % 0}, ["--set", "iChannel0=song.wav"], True),
], ids=["music", "companion", "microphone", "directive", "set"])
def test_a_shadertoy_channel_hears(main, arguments, is_heard):
    write(".", {**main, "song.wav": wav(sine(TONE, 1, 0.05)), "b.png": png("red")})
    spectrum, wave = rows(*main, *arguments)
    assert spectrum.argmax() == 100 and abs(wave.max() - 134) <= 1
    assert run("render", *main, *arguments, "--size", "16x16", "--seconds", 0.5, "-o", "a.mov").stderr == ""
    assert (b"pcm" in ffmpeg("-i a.mov -f ffmetadata - -c copy -f framecrc -")) == is_heard


@pytest.mark.parametrize("kind, arguments",
                         [("video", []), ("webcam", ["--camera", "clip.mkv"]), ("webcam", ["clip.mkv"])])
def test_a_shadertoy_channel_watches(kind, arguments):
    counting_clip("clip.mkv", "-c:v ffv1", frames=10)
    code = """void mainImage(out vec4 c, vec2 p) {
        c = vec4(texture(iChannel0, vec2(0)).r, iChannelTime[0], iChannelResolution[0].x / 255., 1); }"""
    write(".", {"a.json": from_api(tab("image", code, link(kind, src="/media/a/clip.mkv")))})
    assert near(render("a.json", *arguments, "--size", "8x8", "--frame", 30).getpixel((1, 1)),
                (5 * GREY_STEP, 255 / 6, 32), 1)


@pytest.mark.parametrize("channel", range(4))
def test_missing_media_moves_and_warns_once(channel):
    inputs = [link(kind, i, src=f"/media/a/{kind}.webm") for i, kind in enumerate(["music", "mic", "video", "webcam"])]
    write(".", {"a.json": from_api(tab("image", CHANNEL % channel, *inputs))})
    log = run("render", "a.json", "--size", "64x32", "--fps", 3, "--frames", "1:3", "-o", "%d.png").stderr
    assert log.count("warning") == 1
    assert all(name in log for name in ("music.webm", "microphone", "video.webm", "webcam"))
    assert open("1.png", "rb").read() != open("2.png", "rb").read()


@pytest.mark.parametrize("kind", ["audio", "audioFFT"])
def test_isf_with_no_sound_shows_the_stand_in(kind):
    header = json.dumps({"INPUTS": [{"NAME": "sound", "TYPE": kind}]})
    write(".", {"a.fs": f"/*{header}*/ void main() {{ gl_FragColor = IMG_THIS_NORM_PIXEL(sound); }}"})
    log = run("render", "a.fs", "--size", "64x2", "--fps", 3, "--frames", "1:3", "-o", "%d.png").stderr
    assert log.count("warning") == 1
    assert open("1.png", "rb").read() != open("2.png", "rb").read()


def test_a_shader_runs_without_ffmpeg():
    write(".", {"a.glsl": '#iChannel0 "file://song.wav"\n' + CHANNEL % 0, "song.wav": wav(sine(440, 1))})
    log = run("render", "a.glsl", "--size", "8x8", "-o", "a.png", env=environment(PATH="/nowhere")).stderr
    assert log.count("warning") == 1 and "need ffmpeg" in log


@pytest.mark.parametrize("files", [
    {"a.json": from_api(tab("image", BLACK), tab("common", "#define PITCH 440.0"), tab("sound", SOUND))},
    {"Image.glsl": BLACK, "Common.glsl": "#define PITCH 440.0", "Sound.glsl": SOUND},
    {"a.glsl": f"uniform float PITCH; // = 440\n{SOUND}\n{BLACK}"},
    {"a.glsl": "vec2 mainSound(float t) { return vec2(sin(6.2831853 * 440.0 * t) * 0.5, t / 10.0); }"},
], ids=["json", "tabs", "one file", "alone and old"])
def test_a_sound_pass_is_exported(files):
    write(".", files)
    assert run("render", next(iter(files)), "--size", "16x16", "--frames", "30:60", "-o", "a.mov").stderr == ""
    left, right = sound_of("a.mov").T
    assert left == pytest.approx(sine(440, 1)[RATE // 2:], abs=1e-3)
    assert right == pytest.approx(np.arange(RATE // 2, RATE) / RATE / 10, abs=1e-6)


def test_a_sound_pass_follows_its_slider_and_names_its_errors(live):
    session = live({"a.glsl": f"uniform float PITCH; // = 440\n{SOUND}"}, "--fps", 10)
    session.step(5)
    session.command("set PITCH=880")
    session.step(5)
    session.command("save-take a.take")
    run("render", "a.glsl", "--take", "a.take", "-o", "a.mov")
    assert [pitch(half) for half in sound_of("a.mov")[:, 0].reshape(2, -1)] == [440, 880]
    write(".", {"b.json": from_api(tab("image", BLACK), tab("sound", "\n" + SOUND))})
    assert "b.json:2: error: in Sound: " in run("render", "b.json", "-o", "b.png", status=1).stderr


def isf(kind, width):
    header = {"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "sound", "TYPE": kind, "MAX": width}]}
    return f"/*{json.dumps(header)}*/ void main() {{ gl_FragColor = IMG_PIXEL(sound, gl_FragCoord.xy); }}"


def test_isf_has_a_row_for_each_channel():
    left, right = sine(TONE, 1, 0.05), sine(4 * TONE, 1, 0.05)
    write(".", {"fft.fs": isf("audioFFT", 64), "wave.fs": isf("audio", 64), "song.wav": wav(10 * left, 0 * right),
                "quiet.wav": wav(left, right), "main.lua": """local song = app.load_sound("quiet.wav") song:play()
                    function draw() gfx.effect("fft.fs", { sound = song:texture() }) end"""})
    for files in (["fft.fs", "quiet.wav"], ["main.lua"]):
        assert list(rows(*files, size="64x2").argmax(axis=1)) == [100 // 16, 400 // 16]
    wave = rows("wave.fs", "song.wav", size="64x2")
    assert abs(wave[0] - 128 * (1 + 10 * left[RATE // 2 - 64:RATE // 2])).max() <= 1 and set(wave[1]) == {128}


def test_glslviewer_has_its_streams():
    counting_clip("clip.mkv", "-c:v ffv1", frames=10, rate="25")
    write(".", {"song.wav": wav(sine(TONE, 1, 0.02)), "a.frag": """
        uniform sampler2D u_tex0;
        uniform vec2 u_tex0Resolution;
        uniform float u_tex0Time, u_tex0Duration, u_tex0Fps, u_tex0CurrentFrame, u_tex0TotalFrames;
        void main() {
          gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_tex0Resolution);
          if (gl_FragCoord.y > 1.0) gl_FragColor = vec4(u_tex0Time, u_tex0Duration, u_tex0Fps / 255.0, 1);
          if (gl_FragCoord.y > 2.0) gl_FragColor = vec4(vec2(u_tex0CurrentFrame, u_tex0TotalFrames) / 255.0, 0, 1);
        }"""})
    picture = render("a.frag", "clip.mkv", "--size", "4x3", "--frame", 30)
    assert all(near(picture.getpixel((0, y)), color, 1) for y,
               color in enumerate([(2, 10, 0), (25.5, 102, 25), (8, 8, 8)]))
    assert rows("a.frag", "song.wav", size="256x1")[0].argmax() == 50
