"""A page as its reader meets it: input, size, parameters, sound, video and the inspector."""

import numpy as np
import pytest

from harness import files_in, near, write
from media import GREY_STEP, RATE, counting_clip, pitch, sine, wav

WATCHING = """
    clicks, typed, wheel = {}, "", 0
    function update()
      if input.pressed("mouse_left") then clicks[#clicks + 1] = ("%d %d"):format(input.mouse()) end
      typed, wheel = typed .. input.text(), wheel + select(2, input.scroll())
    end"""


def wait_for_value(page, code, value):
    page.wait_for(lambda: page.eval(code) == value)


def test_mouse_wheel_and_keys(export, tab):
    page = tab().load(export(WATCHING))
    page.click(100, 50)
    page.mouse("Wheel", 100, 50, deltaX=0, deltaY=-200)
    page.type("hé")
    page.key("Down", "ArrowLeft")
    page.key("Down", "a", code="KeyQ")
    page.mouse("Pressed", 30, 40, "right", 2)
    wait_for_value(page, "input.down('mouse_right') and input.down('left') and input.down('a')", "true")
    assert page.eval("table.concat(clicks, ',') .. ' ' .. typed .. ' ' .. wheel") == "100 50 héa 2.0"
    page.key("Up", "ArrowLeft")
    page.press("Escape")
    wait_for_value(page, "input.down('left')", "false")
    assert not page.command("status")["paused"]


def test_a_finger_is_the_mouse(export, tab):
    page = tab().load(export(WATCHING))
    page.call("Emulation.setTouchEmulationEnabled", enabled=True)
    page.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": 60, "y": 70}])
    page.call("Input.dispatchTouchEvent", type="touchMove", touchPoints=[{"x": 160, "y": 170}])
    wait_for_value(page, "input.down('mouse_left') and ('%d %d'):format(input.mouse())", "160 170")
    page.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
    wait_for_value(page, "not input.down('mouse_left') and #clicks", "1")


def test_the_picture_follows_the_window_and_its_density(export, tab):
    page = tab((300, 200)).load(export("function draw() gfx.rect(app.width - 10, 0, 10, 10) end"))
    for size, density in [((300, 200), 1), ((400, 260), 2), ((200, 300), 1.5)]:
        page.resize(size, density)
        wait_for_value(page, "('%d %d %g'):format(app.width, app.height, app.density)", "%d %d %g" % (*size, density))
        page.wait_for(lambda: page.picture().getpixel((int((size[0] - 5) * density), 5)) == (255, 255, 255, 255))
        assert page.picture().size == (size[0] * density, size[1] * density)


def test_the_top_level_sees_the_window_s_size(export, tab):
    page = tab((300, 200), 2).load(export("first = ('%d %d %g'):format(app.width, app.height, app.density)"))
    assert page.eval("first") == "300 200 2"


def test_floats_are_read_where_they_cannot_be_filtered(export, tab):
    path = export("""t = gfx.new_texture(1, 1, { format = "rgba32f", pixels = { 0, 1, 0, 1 }, mipmaps = true })
        function draw() gfx.image(t, 0, 0, 20, 20) end""")
    page = tab()
    page.call("Page.addScriptToEvaluateOnNewDocument", source="""
        const gl = WebGL2RenderingContext.prototype, list = gl.getSupportedExtensions;
        gl.getSupportedExtensions = function() { return list.call(this).filter(it => !/float_linear/.test(it)); };""")
    assert page.load(path, "?frame=0").picture().getpixel((9, 9)) == (0, 255, 0, 255)


def test_a_chosen_size_shrinks_to_fit_and_the_mouse_with_it(export, tab):
    page = tab((400, 400)).load(export("app.window { width = 800, height = 400 }" + WATCHING))
    page.click(100, 150)
    wait_for_value(page, "clicks[1]", "200 100")
    assert page.eval("('%d %d'):format(app.width, app.height)") == "800 400"


def test_a_parameter_is_tuned_with_the_mouse(export, tab):
    page = tab((700, 400)).load(export("function draw() gfx.clear(param.slider('red', 0, 0, 1), 0, 0) end"))
    slider = page.wait_for(lambda: [w for w in page.command("inspector")["widgets"] if w["text"] == "red"])[-1]
    page.mouse("Moved", slider["x"] + slider["width"] / 2, slider["y"] + 5)
    page.wait_for("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
    page.mouse("Pressed", slider["x"] + slider["width"] / 2, slider["y"] + 5, "left", 1)
    page.wait_for(lambda: near(page.picture().getpixel((9, 9)), (128, 0, 0), 8))


def test_each_frame_is_shown_though_the_browser_has_its_turn_between_them(export, tab):
    page = tab().load(export("function draw() gfx.color(app.frame / 255, 0, 0) gfx.polygon { 0, 0, 99, 0, 0, 99 } end",
                             "--size", "64x64"), "?frame=0")
    page.run("""(async () => { for (let i = 0; i < 9; i++) {
        await new Promise(done => setTimeout(done, 40));
        luster.command('step'); } })()""")
    assert page.picture().getpixel((9, 9)) == (9, 0, 0, 255)


@pytest.mark.parametrize("endless", [
    "while true do end", "for i = 1, math.huge do pcall(error) end", "local function f() return f() end f()",
    "coroutine.wrap(function() repeat until false end)()", "('a'):rep(99):find(('a*'):rep(30) .. 'b')"])
def test_endless_code_is_stopped(endless, export, tab):
    page = tab().load(export(f"function update()\nif go then {endless} end end", "--timeout", 0.2))
    page.eval("rawset(_ENV, 'go', true)")
    (error,) = page.wait_for(lambda: page.command("status")["errors"])
    assert error["line"] == 2 and "stopped after running for 0.2 s" in error["message"]


def test_sound_is_analysed_and_heard_after_a_click(export, tab):
    path = export({"main.lua": "song = app.load_sound('a.wav') song:play { loop = true } function draw() end",
                   "a.wav": wav(sine(440, 1))})
    page = tab()
    page.call("Page.addScriptToEvaluateOnNewDocument", source="""
        window.heard = [];
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (when) {
          heard.push(...this.buffer.getChannelData(1));
          start.call(this, when);
        };""")
    page.load(path)
    page.wait_for("!document.querySelector('#unmute').hidden")
    page.click_on("#unmute")
    page.wait_for(f"document.querySelector('#unmute').hidden && heard.length > {RATE}")
    heard = np.array(page.run(f"heard.slice({RATE // 2}, {RATE})"))
    assert abs(pitch(heard) - 440) < 12 and 0.45 < abs(heard).max() < 0.55
    assert abs(float(page.eval("song:level()")) - 0.5 / 2 ** 0.5) < 0.02
    assert float(page.eval("song:duration()")) == 1


def frame_shown(page):
    return page.picture().getpixel((9, 9))[0] / GREY_STEP


@pytest.mark.parametrize("size", ["32x16", "33x17"])
def test_a_video_shows_the_frame_for_the_time(size, export, tab, tmp_path):
    write(tmp_path, {"source/main.lua": ""})
    counting_clip(tmp_path / "source/a.mkv", "-c:v ffv1", size=size)
    path = export("film = gfx.load_video('a.mkv') function draw() gfx.image(film, 0, 0) end", "--fps", 10)
    page = tab().load(path, "?frame=27")
    assert abs(frame_shown(page) - (2.7 * 30 - 60)) < 0.6
    page = tab().load(path)
    page.wait_for(lambda: 20 < frame_shown(page) < 50)
    page.command("seek 4")
    page.wait_for(lambda: abs(frame_shown(page) - 0.3 * 30) < 0.6)


def test_the_microphone_and_the_camera_are_the_browser_s(export, tab):
    page = tab().load(export("""loudest = 0
        function draw() gfx.image(input.camera(), 0, 0) loudest = math.max(loudest, input.microphone():level()) end"""))
    page.click(9, 9)
    # Chromium's own stand-ins are a green picture and a beep.
    page.wait_for(lambda: near(page.picture().getpixel((9, 200)), (0, 135, 0), 30))
    wait_for_value(page, "loudest > 0.01", "true")


def test_every_panel_opens_and_the_probe_reads_a_shader(export, tab):
    page = tab((800, 500)).load(export({"main.lua": """
        local canvas = gfx.new_canvas(32, 32, { samples = 4, format = "rgba16f" })
        function draw()
          gfx.push() gfx.canvas(canvas) gfx.depth("less") gfx.circle(9, 9, 30) gfx.pop()
          gfx.image(canvas, 200, 0)
          gfx.shader(gfx.load_shader("a.frag")) gfx.rect(0, 0, 99, 99)
        end""", "a.frag": "void main() {\nfloat k = gl_FragCoord.x / 2;\ngl_FragColor = vec4(k, 0, 0, 1); }"}))
    for panel in ("Parameters", "Pixels", "Shader", "Textures", "Cost", "Lua", "Check"):
        assert page.command(f"inspector {panel}")["panel"] == panel
        page.command("step 2")
    page.press("F2")
    page.command("step 8")
    assert "5.25" in str(page.command("probe a.frag:2 10 10")) and "nothing found" in page.log


def test_a_rewind_brings_back_lua_and_canvases(export, tab):
    page = tab().load(export("""
        local canvas = gfx.new_canvas(64, 8, { samples = 4 })
        count = 0
        function update() count = count + 1 end
        function draw()
          gfx.push() gfx.canvas(canvas) gfx.depth("less") gfx.rect(count, 0, 1, 99)
          gfx.pop() gfx.image(canvas, 0, 0)
        end""", "--size", "64x8"), "?frame=19")
    page.eval("rawset(_ENV, 'mark', 1)")
    page.command("step 20")
    page.command("seek 25")
    row = np.asarray(page.picture())[4, :, 0]
    assert page.eval("count") == "25" and list(np.flatnonzero(row > 128)) == list(range(1, 26))


def test_a_saved_take_can_be_downloaded_and_played_on_another_page(export, tab, download):
    sketch = "function draw() gfx.clear(0, input.down('g') and 1 or 0, 0) end"
    page = tab().load(export(sketch))
    for command in ("pause", "restart", "step 2", "press g", "step 2"):
        page.command(command)
    assert page.run("document.querySelector('#download').hidden")
    page.command("save-take mine.take")
    page.wait_for("!document.querySelector('#download').hidden")
    folder = download(page)
    assert files_in(folder) == {"mine.take"}
    replay = tab().load(export(sketch, "--take", folder / "mine.take"), "?frame=3")
    assert replay.picture().getpixel((9, 9)) == (0, 255, 0, 255)


@pytest.mark.parametrize("window, options", [((360, 640), []), ((900, 500), ["--size", "320x180"])])
def test_parameters_do_not_open_over_a_narrow_picture(window, options, export, tab):
    page = tab(window).load(export("function draw() gfx.clear(param.slider('red', 1, 0, 1), 0, 0) end", *options))
    assert not page.command("inspector")["open"]
