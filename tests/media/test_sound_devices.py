"""The speaker and the microphone, on a real sound server."""

import numpy as np
import pytest

from desktop import desktop, running, wait_for, windowed
from harness import run, write
from inspector import Inspector
from media import RATE, pitch, ramp, sine, sound_of, wav
from servers import pulse, sound_server
from videos import LIVE_SCENE, recording, saved_clip

__all__ = ["desktop", "windowed", "pulse", "sound_server"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

PLAY = 'song = app.load_sound("song.wav") song:play{ loop = true }\n'
LISTEN = """microphone = input.microphone(%s)
function draw()
  local bands, loudest = microphone:spectrum(30), 1
  for i = 2, #bands do if bands[i] > bands[loudest] then loudest = i end end
  level, band = microphone:level(), loudest
  print(level, band, microphone:beat(), microphone:waveform(9)[3], microphone:texture():get_pixel(46, 1))
end"""


def hears_pitch(server, hertz):
    def is_right():
        samples = server.listen()
        return abs(samples).max() > 0.4 and abs(pitch(samples) - hertz) <= 10
    wait_for(is_right)


def test_what_is_heard_follows_the_sketchs_time(live, pulse):
    session = live({"main.lua": PLAY, "song.wav": wav(ramp(60) / 8)}, env=pulse.env)

    def heard():
        """Waits until the place in the song is within what the sketch's time was meanwhile."""
        def place():
            before, samples = session.command("status")["time"], pulse.listen(0.02)
            at = np.median(samples) * 80
            return at if samples.all() and before - 0.1 < at < session.command("status")["time"] + 0.1 else None
        return wait_for(place)

    session.command("resume")
    first = heard()
    session.save("main.lua", PLAY + "saved = true")
    wait_for(lambda: session.eval("saved") == "true")
    assert heard() > first
    session.command("seek 1200")
    wait_for(lambda: not pulse.listen().any())
    session.command("resume")
    assert heard() > 20
    session.command("loop 60:120")
    assert 1 <= heard() < 2.1
    assert "warning" not in session.log


def test_the_speed_changes_the_pitch(windowed, desktop, pulse, monkeypatch):
    monkeypatch.setattr(desktop, "env",
                        {**desktop.env, **{k: pulse.env[k] for k in ("PULSE_SERVER", "SDL_AUDIODRIVER")}})
    window = windowed({"main.lua": PLAY, "song.wav": wav(sine(1000, 1))}, "--size", "900x300", "--samples", 1)
    hears_pitch(pulse, 1000)
    inspector = Inspector(window).open()
    inspector.click("Speed")
    inspector.click("0.5×")
    hears_pitch(pulse, 500)


def test_a_missing_speaker_warns_once_and_is_used_when_it_appears(live, sound_server):
    session = live({"main.lua": PLAY, "song.wav": wav(sine(1000, 1))}, env=sound_server.env)
    session.command("resume")
    wait_for(lambda: "sound is not played" in session.log)
    with sound_server.running():
        hears_pitch(sound_server, 1000)
        assert len(session.log.splitlines()) == 1


def test_a_recording_carries_the_sound(windowed):
    window = recording(windowed({"main.lua": PLAY + LIVE_SCENE, "song.wav": wav(sine(700, 1))}))
    window.wait_until(f"app.time > {window.eval('app.time')} + 0.5")
    sound = sound_of(saved_clip(window))[:, 0]
    assert pitch(sound) == pytest.approx(700, abs=8) and abs(sound).max() == pytest.approx(0.5, abs=0.1)
    assert len(sound) > RATE / 2


def test_the_microphone_is_heard_rewound_and_exported(live, pulse):
    write(".", {"tone.wav": wav(sine(1000, 60))})
    session = live(LISTEN % "'null'", env=pulse.env)

    def is_heard():
        session.step()
        return session.eval("level > 0.34 and level < 0.37 and band") == "17"

    with running("paplay", "--latency-msec=50", "tone.wav", env=pulse.env):
        wait_for(is_heard)
    played, frame, level = session.log, session.command("status")["frame"], session.eval("level")
    session.command("save-take a.take")
    wait_for(lambda: not is_heard())
    session.command("seek 0")
    session.step(frame)
    assert session.eval("level") == level
    done = run("render", "main.lua", "--take", "a.take", "-o", "a.png")
    assert done.stdout == played and done.stderr == ""


def test_a_file_stands_in_for_the_microphone_and_goes_into_the_take(live):
    write(".", {"tone.wav": wav(np.concatenate([np.zeros(RATE // 4), sine(1000, 1)]))})
    session = live(LISTEN % "", "--microphone", "tone.wav")
    session.step(40)
    assert session.eval("band") == "17" and session.log.count("true") == 1
    session.command("save-take a.take")
    assert run("render", "main.lua", "--take", "a.take", "-o", "a.png").stdout == session.log


def test_a_missing_microphone_warns_once_and_is_silent(live, pulse):
    session = live((LISTEN % "'trumpet'").replace("print", "type"), env=pulse.env)
    wait_for(lambda: session.step() or session.log)
    session.step(5)
    assert session.eval("level") == "0.0" and len(session.log.splitlines()) == 1
    assert "no microphone called 'trumpet'" in session.log and "Null Output" in session.log
