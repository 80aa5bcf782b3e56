"""Notes and knobs, from real ports on a JACK server."""

import pytest

from desktop import desktop, wait_for, windowed
from harness import run, write
from inspector import Inspector
from servers import jack

__all__ = ["desktop", "windowed", "jack"]

NOTE_OFF, NOTE_ON, CONTROL = 0x80, 0x90, 0xB0
READ = """function draw()
  got = ("%g %g %g %g"):format(input.midi(7) * 127, input.midi(7, 3) * 127, input.note(60) * 127, input.note(60, 2)
  * 127)
  print(got)
end"""
USE = "\nvoid main() { gl_FragColor = vec4(size); }"
INLINE = """s = gfx.new_shader{ fragment = [[void main() { gl_FragColor = vec4(1); }
  uniform float size; // = %s ]] } function draw() gfx.effect(s) end"""


def play_until(send, messages, is_heard):
    """JACK drops what is sent while it changes its connections."""
    def play():
        for message in messages:
            send(*message)
        return is_heard()
    wait_for(play)


def steps_to(session, expected, send=None, *messages):
    play_until(send, messages, lambda: session.step() or session.eval("got") == expected)


def slider(session, name="size"):
    return next(each for each in session.command("parameters")["parameters"] if each["name"] == name)


def test_devices_come_and_go_and_the_take_keeps_them(live, jack, tmp_path):
    session = live(READ, env=jack.env)
    wait_for(lambda: session.step() or "no device is connected" in session.log)
    with jack.keyboard() as send:
        steps_to(session, "20 100 64 64", send, (CONTROL + 2, 7, 100), (CONTROL, 7, 20), (NOTE_ON + 1, 60, 64))
        held = session.command("status")["frame"]
    steps_to(session, "20 100 0 0")
    with jack.keyboard("other") as send:
        steps_to(session, "20 100 127 0", send, (NOTE_ON, 60, 127))
        steps_to(session, "20 100 0 0", send, (NOTE_OFF, 60, 64))
    assert session.log.count("warning") == 1
    played = [line for line in session.log.splitlines() if "warning" not in line]
    session.command("save-take a.take")
    assert run("render", "main.lua", "--take", "a.take", "-o", "a.png", cwd=tmp_path).stdout.splitlines() == played
    session.command(f"seek {held}")
    assert session.eval("got") == "20 100 64 64"
    session.command("press space")
    session.step()
    assert session.eval("got") == "20 100 0 0"


def test_a_tap_between_frames_counts_for_one(live, jack):
    session = live(READ + " param.slider('size', 0, 0, 1, { midi = 1 })", env=jack.env)
    session.step()
    with jack.keyboard() as send:
        play_until(send, [(NOTE_ON, 60, 90), (NOTE_ON, 60, 0), (CONTROL, 1, 127)],
                   lambda: slider(session)["value"] == 1)
        play_until(send, [(CONTROL, 1, 0)], lambda: slider(session)["value"] == 0)  # so no tap is still on its way
        assert [session.step() or session.eval("got") for _ in range(2)] == ["0 0 90 0", "0 0 0 0"]


def isf(rest):
    return '/*{"INPUTS": [{"NAME": "size", "TYPE": "float"%s, "MAX": 4}]}*/' % rest + USE


@pytest.mark.parametrize("name, before, after", [
    ("main.lua", 'param.slider("size", 1, 0, 4) -- a', 'param.slider("size", 4, 0, 4, { midi = 74, channel = 2 }) '
                                                       '-- a'),
    ("main.lua", 'param.slider("size", 1, 0, math.max(2, 4), 1, {midi=9})',
     'param.slider("size", 4, 0, math.max(2, 4), 1, { midi = 74, channel = 2 })'),
    ("a.frag", "uniform float size; // = 1 [0, 4] big \r" + USE, "uniform float size; // = 4 [0, "
                                                                 "4] big midi 74 channel 2 \r" + USE),
    ("a.frag", "uniform float size /* = 1 [0, 4] midi 9, wide */;" + USE, "uniform float size /* = 4 [0, "
                                                                          "4] midi 74 channel 2, wide */;" + USE),
    ("a.frag", "uniform float size = 2.0;" + USE, "uniform float size = 4.0; // [0, 4] midi 74 channel 2" + USE),
    ("a.frag", "uniform float a = 1.0, size = 2.0;" + USE, "uniform float a = 1.0, "
                                                           "size = 4.0 /* [0, 4] midi 74 channel 2 */;" + USE),
    ("a.glsl", "#iUniform float size = 1.0 in { 0.0, 4.0 }" + USE, "#iUniform float size = 4.0 in { 0.0, "
                                                                   "4.0 } // midi 74 channel 2" + USE),
    ("a.frag", "uniform float a = 1.0,\n size = 2.0;" + USE,
     "uniform float a = 1.0,\n size = 4.0 /* [0, 4] midi 74 channel 2 */;" + USE),
    ("main.lua", INLINE % "1 [0, 4]", INLINE % "4 [0, 4] midi 74 channel 2"),
    ("a.fs", isf(', "DEFAULT": 1'), isf(', "MIDI": "74 channel 2", "DEFAULT": 4')),
])
def test_a_binding_is_saved_to_source(live, jack, tmp_path, name, before, after):
    session = live({name: before}, env=jack.env)
    session.step()
    with jack.keyboard() as send:
        session.command("bind size")
        play_until(send, [(CONTROL + 1, 74, 127)], lambda: slider(session)["value"] == 4)
        assert session.command("save-parameters")["saved"] == ["size"]
        assert (tmp_path / name).read_bytes().decode() == after
        session.close()
        again = live({name: after}, env=jack.env)
        again.step()
        assert slider(again)["midi"] == "74 channel 2"
        play_until(send, [(CONTROL + 1, 74, 0)], lambda: slider(again)["value"] == 0)


@pytest.mark.parametrize("arguments", ["0, 4, options", "table.unpack{ 0, 4, 1 }", "0, 4, { midi = #options }",
                                       "0, 4, { midi = 1, -- left\n}"])
def test_a_call_with_no_place_for_a_knob_is_left_alone(live, jack, tmp_path, arguments):
    source = f'options = {{}} param.slider("size", 4, {arguments})'
    session = live(source, env=jack.env)
    with jack.keyboard() as send:
        session.command("bind size")
        play_until(send, [(CONTROL, 74, 127)], lambda: slider(session).get("midi") == "74 channel 1")
    assert "no place" in session.command("save-parameters")["refused"][0]["message"]
    assert (tmp_path / "main.lua").read_text() == source


def test_a_knob_leaves_the_slider_that_it_moved(live, jack, tmp_path):
    session = live({"a.frag": "uniform float size; // = 0 [0, 1] midi 5\nuniform vec2 at; // = 0, 0 [0, 127]\n"
                              "void main() { gl_FragColor = vec4(at, size, 1); }"}, env=jack.env)
    session.step()
    with jack.keyboard() as send:
        session.command("bind at.y")
        play_until(send, [(CONTROL, 5, 33)], lambda: slider(session, "at")["value"] == [0, 33])
    session.command("save-parameters")
    assert (tmp_path / "a.frag").read_text().startswith("uniform float size; // = 0 [0, 1]\nuniform vec2 at; // = 0, "
                                                        "33 [0, 127] midi none, 5 channel 1\n")


def test_a_click_and_a_turn_bind_them(windowed, desktop, jack, tmp_path, monkeypatch):
    monkeypatch.setitem(desktop.env, "JACK_DEFAULT_SERVER", jack.env["JACK_DEFAULT_SERVER"])
    source = 'function draw() gfx.clear(param.slider("size", 0.2, 0, 1), 0, 0) end'
    window = windowed(source, "--size", "560x420", "--samples", 1)
    inspector = Inspector(window)
    with jack.keyboard() as send:
        inspector.click("size", index=1)
        inspector.find("Turn a knob to bind it")
        play_until(send, [(CONTROL, 21, 127)], lambda: slider(window)["value"] == 1)
        window.wait_to_show({(10, 400): (255, 0, 0)})
        inspector.find("Knob 21, channel 1")
        inspector.click("Save to source")
        wait_for(lambda: "reloaded" in window.log)
        assert "1.0, 0, 1, { midi = 21, channel = 1 })" in (tmp_path / "main.lua").read_text()
        inspector.click("Unbind size")
        inspector.wait_to_lose("Knob 21, channel 1")
        inspector.click("Save to source")
        wait_for(lambda: (tmp_path / "main.lua").read_text() == source.replace("0.2", "1.0"))


@pytest.mark.parametrize("lines, cause", [
    ("at 0 1", "'at' needs a 'midi'"), ("midi cc1\nat 0 128", "no midi value"),
    ("midi cc1\nat 1 1\nat 1 2", "from 2 to"),
    ("osc /a\nat 0 f1,x", "no osc value"), ("microphone\nat 0 0,1,1,00,00", "no microphone value")])
def test_a_takes_damaged_reading_names_its_line(tmp_path, lines, cause):
    write(tmp_path, {"main.lua": READ, "a.take": f"luster take 1\nsketch main.lua\nseed 0\n{lines}\n"
                     "start pixels=8,8 density=1\nframe\nend 1 unchecked\n"})
    log = run("render", "main.lua", "--take", "a.take", "-o", "a.png", cwd=tmp_path, status=1).stderr
    assert log.startswith(f"a.take:{4 + lines.count(chr(10))}: error: ") and cause in log
