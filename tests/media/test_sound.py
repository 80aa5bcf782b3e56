"""Playing and analysing sounds, with no device."""

import base64
import re

import numpy as np
import pytest

from chromium import answer_of
from harness import environment, open_picture, render, run, write
from media import RATE, ffmpeg, pitch, ramp, sine, sound_of, wav
from videos import output_of

pytestmark = pytest.mark.usefixtures("in_own_folder")

PLAY = 'song = app.load_sound("song.wav") song:play()\n'
SHOW = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }"
# The analyser sees only its last 2,048 samples, so each frame's window is laid after the one before.
ANALYSER = """
  const samples = new Float32Array(Uint8Array.from(atob("%s"), c => c.charCodeAt(0)).buffer);
  const context = new OfflineAudioContext(1, samples.length + 128, 44100), analyser = context.createAnalyser();
  const source = new AudioBufferSourceNode(context, { buffer: context.createBuffer(1, samples.length, 44100) });
  const buffer = source.buffer, frames = [];
  buffer.copyToChannel(samples, 0);
  source.connect(analyser).connect(context.destination);
  source.start();
  for (let end = 2048; end <= samples.length; end += 2048)
    context.suspend(end / 44100 - 1e-6).then(() => {
      const rows = [new Uint8Array(512), new Uint8Array(512)];
      analyser.getByteFrequencyData(rows[0]);
      analyser.getByteTimeDomainData(rows[1]);
      frames.push(rows.map(row => [...row]));
      context.resume();
    });
  context.startRendering().then(() => frames)"""


def printed(code, samples, *options):
    write(".", {"main.lua": code, "song.wav": wav(samples)})
    return run("render", "main.lua", "--size", "8x8", "-o", "out.png", *options).stdout.split()


def music(seconds):
    time = np.arange(seconds * RATE) / RATE
    bursts = np.random.default_rng(1).standard_normal(len(time)) * np.exp(-30 * (time % 0.3))
    return 0.2 * np.sin(2 * np.pi * (200 + 900 * time) * time) * (time < 0.5) + 0.05 * bursts


@pytest.mark.slow
def test_the_texture_matches_chromiums_analyser(tmp_path):
    left, right, count = music(1), 0.1 * sine(3000, 1), 50
    padded = np.concatenate([np.zeros(2048), (left + right) / 2])
    windows = np.concatenate([padded[frame * 735:][:2048] for frame in range(count)]).astype("<f4")
    expected = np.array(answer_of(tmp_path, ANALYSER % base64.b64encode(windows.tobytes()).decode()))
    write(".", {"a.glsl": SHOW, "song.wav": wav(left, right)})
    run("render", "a.glsl", "song.wav", "--size", "512x2", "--frames", f"0:{count}", "--sheet", f"1x{count}", "-o",
        "a.png")
    got = np.asarray(open_picture("a.png"))[..., 0].reshape(count, 2, 512)[:, ::-1]
    assert expected[:, 0].max() > 200 and expected[:, 0].std() > 20
    assert abs(got - expected).max() <= 1


def test_analysis_depends_only_on_the_time():
    write(".", {"a.glsl": SHOW, "song.wav": wav(music(1))})
    pictures = [render("a.glsl", "song.wav", "--size", "512x2", "--fps", fps, "--frame", fps // 2) for fps in (60, 24,
                                                                                                               2)]
    assert pictures[0] == pictures[1] == pictures[2] and np.asarray(pictures[0])[1, :, 0].mean() > 20


@pytest.mark.parametrize("hertz", [110, 1000, 9000])
def test_level_spectrum_and_waveform_of_a_sine(hertz):
    code = PLAY + """function draw() if app.frame == 30 then
        print(song:level(), table.concat(song:spectrum(15), ","), table.concat(song:waveform(100), ",")) end end"""
    level, bands, wave = [np.array(word.split(","), float) for word in printed(code, sine(hertz, 1), "--frame", 30)]
    assert level == pytest.approx(0.5 / 2 ** 0.5, abs=0.005)
    assert bands.argmax() == int(15 * np.log(hertz / 20) / np.log(1000))
    assert bands.max() == pytest.approx(1 - 6 / 70, abs=0.03) and np.median(bands) == 0
    assert wave == pytest.approx(sine(hertz, 1)[RATE // 2 - 100:RATE // 2], abs=1e-6)


def hits(times, hit, under):
    samples = under.copy()
    for time in times:
        samples[round(time * RATE):][:len(hit)] += hit
    return samples


NOISE = np.random.default_rng(2).standard_normal(3 * RATE)
DECAY = np.exp(-np.arange(RATE // 5) / 1500)
TIMES = [0.5, 0.83, 1.4, 1.61, 2.5]


@pytest.mark.parametrize("hit, under", [
    (np.array([0.9]), np.zeros(3 * RATE)),
    (sine(1000, 0.1), np.zeros(3 * RATE)),
    (sine(60, 0.2) * DECAY, np.zeros(3 * RATE)),
    (0.2 * NOISE[:RATE // 5] * DECAY, sine(55, 3, 0.3) + sine(440, 3, 0.2) + 0.01 * NOISE),
], ids=["click", "beep", "kick", "snare over music"])
@pytest.mark.parametrize("fps", [60, 25])
def test_each_onset_is_in_one_frame(hit, under, fps):
    code = PLAY + "function update() if song:beat() and app.time > 0.2 then print(app.time) end end"
    found = list(map(float, printed(code, hits(TIMES, hit, under), "--fps", fps, "--frame", round(2.9 * fps))))
    assert len(found) == len(TIMES) and all(0 <= at - time <= 0.015 + 1 / fps for at, time in zip(found, TIMES))


def test_a_sound_follows_saves_seeks_and_edits(live):
    source = PLAY + "function draw() at = song:position() last = song:waveform(1)[1] end"
    session = live({"main.lua": source, "song.wav": wav(ramp(4))}, "--fps", 10)

    def position():
        session.step()
        return session.eval("at and ('%.2f %.2f'):format(at, last * 10)")

    session.step(10)
    assert position() == "1.00 1.00"
    session.save("main.lua", source + " -- saved")
    assert position() == "1.10 1.10"
    session.eval("song:play{ from = 3 }")
    session.step()
    session.save("main.lua", source.replace("play()", "play{ volume = 0.5 }"))
    assert position() == "3.10 3.10"
    session.save("main.lua", source.replace("play()", "play{ from = 1 } error()"))
    assert position() == "3.20 3.20"
    session.save("main.lua", source.replace("play()", "play{ from = 3, loop = true }"))
    assert position() == "0.50 0.50"
    session.command("seek 5")
    assert position() == "3.50 3.50"
    session.save("song.wav", wav(2 * ramp(4)))
    assert position() == "3.60 7.20"
    session.save("main.lua", source.replace("song:play()", ""))
    assert position() == "nil"


def test_an_export_has_each_sample_where_it_was_played():
    write(".", {"song.wav": wav(ramp(2), -ramp(2)), "hit.wav": wav(sine(440, 0.2, 0.25)), "main.lua": """
        app.load_sound("song.wav"):play{ from = 1.5, volume = 2, loop = true }
        function update() if app.frame == 18 then app.load_sound("hit.wav"):play() end end"""})
    expected = np.outer(2 * np.roll(ramp(2), RATE // 2)[:RATE], [1, -1])
    expected[RATE * 3 // 4:][:RATE // 5] += sine(440, 0.2, 0.25)[:, None]
    for first in (0, 12):
        run("render", "main.lua", "--size", "16x16", "--fps", 24, "--frames", f"{first}:24", "--motion-blur", 2, "-o",
            "a.mov")
        assert sound_of("a.mov") == pytest.approx(expected[first * RATE // 24:], abs=1e-5)


@pytest.mark.parametrize("name, options", [("a.mp4", []), ("a.webm", ["--transparent"])])
def test_a_song_sets_an_exports_length_and_is_in_it(name, options):
    write(".", {"a.glsl": SHOW, "song.wav": wav(np.concatenate([np.zeros(RATE // 2), sine(500, 1)]))})
    run("render", "a.glsl", "song.wav", "--size", "16x16", "--fps", 10, "-o", name, *options)
    sound = sound_of(name)[:, 0]
    assert len(sound) / RATE == pytest.approx(1.5, abs=0.03) and pitch(sound) == pytest.approx(500, abs=1)
    assert np.argmax(abs(sound) > 0.2) / RATE == pytest.approx(0.5, abs=0.01)
    assert output_of("ffprobe", "-v", "error", "-count_packets", "-select_streams", "v", "-show_entries",
                     "stream=nb_read_packets", "-of", "csv=p=0", name).startswith(b"15")


@pytest.mark.parametrize("name, options", [
    ("-a b%d:é.flac", "-ar 96000"), ("a.opus", "-ac 2 -c:a opus -strict experimental"), ("a.m4a", "-ar 22050"),
    ("a.mka", "-f lavfi -i color=s=16x16:d=1 -c:a flac -c:v ffv1 -f matroska")])
def test_any_file_gives_the_same_sound(name, options, tmp_path):
    write(".", {"song.wav": wav(sine(440, 1))})
    ffmpeg("-i song.wav", options, tmp_path / name)
    duration, level = printed(f"""local s = app.load_sound("{name}") s:play()
        function draw() if app.frame == 30 then print(s:duration(), s:level()) end end""", sine(1, 1), "--frame", 30)
    assert float(duration) == pytest.approx(1, abs=0.05)
    assert float(level) == pytest.approx(0.25 if "-ac 2" in options else 0.354, abs=0.01)


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
def test_a_cut_file_warns_once_and_plays_what_is_there(name, tmp_path):
    ffmpeg("-f lavfi -i anoisesrc=d=2", name)
    write(".", {name: (whole := (tmp_path / name).read_bytes())[:len(whole) // 2 // 4 * 4],
                "main.lua": f"print(app.load_sound('{name}'):duration())"})
    done = run("render", "main.lua", "--size", "8x8", "-o", "out.png")
    assert float(done.stdout) == pytest.approx(1, abs=0.15)
    assert done.stderr == f"{name}: warning: the file is cut short or damaged, so only a part of it plays\n"


@pytest.mark.parametrize("contents, cause",
                         [(None, "No such file"), (b"", "empty"), (b"text" * 99, "ffmpeg cannot read")],
                         ids=["missing", "empty", "text"])
def test_an_unreadable_file_is_one_error_that_a_save_mends(live, contents, cause):
    session = live({"main.lua": PLAY, **({} if contents is None else {"song.wav": contents})})
    [error] = session.errors()
    assert "song.wav" in error["message"] and cause in error["message"]
    session.save("song.wav", wav(sine(440, 1)))
    session.step(2)
    assert session.errors() == [] and session.eval("song:duration()") == "1.0"


def test_a_missing_ffmpeg_is_named(live):
    session = live({"main.lua": PLAY, "song.wav": wav(sine(440, 1))}, env=environment(PATH="/nowhere"))
    assert ["need ffmpeg installed" in error["message"] for error in session.errors()] == [True]


def test_a_silent_part_of_a_split_render_has_a_track():
    write(".", {"song.wav": wav(sine(440, 1)), "main.lua": "song = app.load_sound('song.wav')"})
    run("render", "main.lua", "--size", "16x16", "--frames", "0:6", "-o", "a.mov")
    assert sound_of("a.mov").tolist() == [[0, 0]] * (RATE // 10)


def test_no_export_replaces_its_own_media():
    write(".", {"a.glsl": SHOW})
    ffmpeg("-f lavfi -i sine=d=0.2 a.mp4")
    assert "a.mp4" in run("render", "a.glsl", "a.mp4", "--size", "16x16", "-o", "a.mp4", status=1).stderr
    assert pitch(sound_of("a.mp4")[:, 0]) == pytest.approx(440, abs=5)


def test_a_sketch_without_media_loads_none_of_it(live):
    session = live("function draw() gfx.circle(9, 9, param.slider('r', 5, 1, 9)) end")
    session.step(2)
    folder = f"/proc/{session.process.pid}"
    assert not re.search("SDL|rtmidi|liblo\\.|kissfft|libav|pulse|jack", open(f"{folder}/maps").read())
    assert open(f"{folder}/task/{session.process.pid}/children").read() == ""
