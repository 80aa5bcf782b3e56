"""The Parameters panel, in a real window. A row's name comes before its control, so the control has index 1."""

import re

import pytest

from desktop import desktop, wait_for, windowed
from harness import near
from inspector import Inspector

__all__ = ["desktop", "windowed"]

SIZE, SPOT = ("--size", "560x420"), (10, 400)
SKETCH = """\ufeffapp.window{ samples = 1 }
local blue = param.slider("blue", 0.6, 0, 1) -- at the top level
function draw()
  gfx.clear(param.slider("red", 0.2, 0, 0.8), 0.4, blue)
  count, wire = param.slider("count", 3, 1, 9, 2), param.toggle("wire", false)
  shape, ink = param.choice("shape", { "cube", "ball" }), param.color("ink", "#ff0000")
end
""".replace("\n", "\r\n")


def open_on(windowed, main):
    window = windowed(main, *SIZE)
    inspector = Inspector(window)
    inspector.find("Save to source")
    return window, inspector


def test_sliders_change_a_paused_picture_and_are_saved(windowed, tmp_path):
    window, inspector = open_on(windowed, SKETCH)
    window.wait_to_show({SPOT: (51, 102, 153)})
    window.command("pause")
    frame = window.command("status")["frame"]
    inspector.drag("red", 0.25, 1.05, index=1)
    window.wait_to_show({SPOT: (204, 102, 153)})
    inspector.drag("blue", 0.6, -0.05, index=1)
    window.wait_to_show({SPOT: (204, 102, 0)})
    assert window.command("status")["frame"] == frame
    inspector.click("Save to source")
    inspector.find("Saved 2")
    expected = SKETCH.replace('"red", 0.2', '"red", 0.8').replace('"blue", 0.6', '"blue", 0.0')
    assert (tmp_path / "main.lua").read_bytes() == expected.encode()
    wait_for(lambda: "reloaded" in window.log)
    inspector.wait_to_lose("Reset red")
    assert near(window.picture().getpixel(SPOT), (204, 102, 0))


def test_each_control_and_reset(windowed):
    window, inspector = open_on(windowed, SKETCH)
    inspector.click("count", 0.72, index=1)
    window.wait_until("count", "7")
    inspector.click("wire", index=1)
    window.wait_until("wire")
    inspector.click("shape", index=1)
    inspector.click("ball")
    window.wait_until("shape", "ball")

    inspector.enter("red", "0.9", index=1)
    window.wait_to_show({SPOT: (230, 102, 153)})

    inspector.click("ink", index=1)
    picker = inspector.find("Colour picker")
    window.move_mouse(picker.x + picker.width // 3, picker.y + picker.height // 3)
    inspector.xdotool("click", 1)
    window.wait_until("ink.y > 0.1 and ink.y == ink.z and ink.x > ink.y")
    window.keys("Escape")
    inspector.wait_to_lose("Colour picker")

    inspector.click("Reset count")
    window.wait_until("count .. shape", "3ball")
    inspector.click("Reset all")
    window.wait_until("shape == 'cube' and not wire and ink == vec3(1, 0, 0)")
    window.wait_to_show({SPOT: (51, 102, 153)})


def test_a_shader_alone_is_tuned_while_broken_and_saved_once_mended(windowed, tmp_path):
    shader = "uniform float red; // = 0.2 [0, 1]\nvoid main() { gl_FragColor = vec4(red, 0.4, 0.6, 1.0); }\n"
    window, inspector = open_on(windowed, {"a.frag": shader})
    window.save("a.frag", shader + "oops")
    wait_for(window.errors)
    inspector.click("red", 0.7, index=1)
    wait_for(lambda: near(window.picture().getpixel(SPOT), (178, 102, 153), 6))
    inspector.click("Save to source")
    inspector.find(re.compile("red was not saved: a.frag has changed"))
    window.save("a.frag", shader)
    wait_for(lambda: not window.errors())
    inspector.click("Save to source")
    inspector.find("Saved 1")
    before, digits, after = re.split(r"(?<== )(0\.\d{1,3})(?= )", (tmp_path / "a.frag").read_text())
    assert before + "0.2" + after == shader and float(digits) == pytest.approx(0.7, abs=0.025)


@pytest.mark.parametrize("name, source", [
    ("main.lua", 'function draw() gfx.clear(param.slider("red", 0.2, 0, 1), 0.4, 0.6) end\n'),
    ("a.frag", "uniform float red; // = 0.2 [0, 1]\nvoid main() { gl_FragColor = vec4(red, 0.4, 0.6, 1.0); }\n")])
def test_the_outcome_of_a_save_lasts_until_another_save_or_a_restart(windowed, name, source):
    window, inspector = open_on(windowed, {name: source})
    refusal = re.compile("red was not saved")
    window.command("set red=0.5")
    window.save(name, source + "oops")
    wait_for(window.errors)
    inspector.click("Save to source")
    inspector.find(refusal)
    window.save(name, source)
    inspector.wait_to_lose(refusal)
    for value, outdate in (0.6, lambda: window.keys("F5")), (0.8, lambda: window.save(name, source)):
        window.command(f"set red={value}")
        reloads = window.log.count("reloaded")
        inspector.click("Save to source")
        wait_for(lambda: window.log.count("reloaded") > reloads)
        window.wait_for_frames()
        inspector.find("Saved 1")
        outdate()
        inspector.wait_to_lose("Saved 1")


def test_a_comma_is_a_decimal_point_in_a_number_alone(windowed):
    window, inspector = open_on(windowed, 'function draw() fine = param.slider("fine", 1, 0, 9) end')
    inspector.enter("fine", "0,005", index=1)
    window.wait_until("fine", "0.005")
    inspector.open("Lua").click("Type Lua, and press Enter")
    inspector.type("most = math.max(2,5)\n2,25")
    window.wait_until("most", "5")
    window.keys("ctrl+a", "ctrl+x", "Escape")
    inspector.open("Parameters").enter("fine", "", index=1, keys=["ctrl+v"])
    window.wait_until("fine", "2.25")


def test_a_colour_that_hexadecimal_cannot_hold_is_labelled_with_numbers(windowed):
    _, inspector = open_on(windowed, 'param.color("hdr", 4, 2, 1) param.color("plain", 1, 0.2, 0)')
    inspector.find("4, 2, 1")
    inspector.find("#ff3300")


@pytest.mark.parametrize("sketch", ["function draw() %s end", "%s"])
def test_a_value_that_fails_is_to_be_moved_back(windowed, sketch):
    window, inspector = open_on(windowed, sketch % 'share = 12 // param.slider("n", 3, 0, 8, 1)')
    inspector.drag("n", 0.4, -0.05, index=1)
    wait_for(lambda: "move it back" in window.log.lower())
    before = len(window.log)
    window.keys("F5")
    wait_for(lambda: "move it back to carry on: F5 keeps it" in window.log[before:])
    inspector.click("n", 0.5, index=1)
    window.wait_until("share", "3")
    assert not window.errors()


def test_closing_the_window_prints_what_was_not_saved(windowed):
    window, inspector = open_on(windowed, SKETCH)
    inspector.enter("blue", "0.1", index=1)
    inspector.click("Save to source")
    wait_for(lambda: "reloaded" in window.log)
    inspector.enter("red", "0.75", index=1)
    inspector.click("shape", index=1)
    inspector.click("ball")
    window.wait_until("shape", "ball")
    window.command("set ink=0,0.5,1")
    window.press_close_button()
    wait_for(lambda: window.process.poll() is not None)
    assert re.findall("tuned but not saved to source: (.*)", window.log) == ["red=0.75", "shape=ball", "ink=0,0.5,1"]


def test_a_uniform_that_the_sketch_sets_is_greyed_out(windowed):
    window, inspector = open_on(windowed, {"main.lua": """
        local shader = gfx.load_shader("a.frag")
        function draw()
          shader:set("red", 0.8)
          gfx.shader(shader) gfx.rect(0, 0, app.width, app.height)
        end""", "a.frag": """
        uniform float red; // = 0.2 [0, 1]
        uniform float blue; // = 0.8 [0, 1]
        void main() { gl_FragColor = vec4(red, 0.4, blue, 1.0); }"""})

    def brightness(name):
        box = inspector.find(name, index=1)
        slider = window.shown().crop((box.x, box.y, box.x + box.width, box.y + box.height))
        return max(slider.convert("L").getdata())

    window.wait_to_show({SPOT: (204, 102, 204)})
    wait_for(lambda: 50 < brightness("red") < 0.6 * brightness("blue"))
    inspector.hover("red")
    inspector.find(re.compile("The sketch sets this uniform"))
    inspector.drag("red", 0.8, -0.05, index=1)
    inspector.drag("blue", 0.8, -0.05, index=1)
    window.wait_to_show({SPOT: (204, 102, 0)})
    inspector.find("Reset blue")
    assert "Reset red" not in inspector.texts()


def test_an_isf_event_is_on_only_while_its_button_is_held(windowed):
    window, inspector = open_on(windowed, {"a.fs": """/*{ "INPUTS": [{ "NAME": "flash", "TYPE": "event" }] }*/
        void main() { gl_FragColor = vec4(flash ? 0.8 : 0.2, 0.4, 0.6, 1.0); }"""})
    window.wait_to_show({SPOT: (51, 102, 153)})
    inspector.hover("flash", index=1)
    inspector.xdotool("mousedown", 1)
    try:
        window.wait_to_show({SPOT: (204, 102, 153)})
        assert "Reset flash" not in inspector.texts()
    finally:
        inspector.xdotool("mouseup", 1)
    window.wait_to_show({SPOT: (51, 102, 153)})


def test_it_opens_only_for_the_sketch_s_own_parameters_and_only_once(windowed):
    plain = 'function draw() gfx.clear(0.2, 0.4, 0.6) gfx.effect("tonemap") drawn = true %s end'
    window = windowed(plain % "", *SIZE)
    inspector = Inspector(window)
    window.wait_until("drawn")
    window.step()
    assert not inspector.state()["open"]
    window.save("main.lua", plain % 'param.toggle("first", true)')
    inspector.find("first")
    inspector.find("tonemap (built in)")
    inspector.close()
    window.save("main.lua", plain % 'second = param.toggle("second", true)')
    window.step()
    assert window.eval("second") == "true"
    assert not inspector.state()["open"]
