"""Files dropped on the window."""

import pytest

from desktop import desktop, wait_for, windowed
from drag_source import drop
from harness import files_in, png, write

__all__ = ["desktop", "windowed"]

BLUE, GOLD, GREEN = (51, 102, 153), (204, 153, 51), (51, 153, 102)
SIZE = ("--size", "320x120")
SKETCH = "kept = 'mine'\nfunction draw() gfx.clear(0.2, 0.4, 0.6) end"
GREEN_SKETCH = "function draw() gfx.clear(0.2, 0.6, 0.4) end"
GOLD_SHADER = "void main() { gl_FragColor = vec4(0.8, 0.6, 0.2, 1.0); }"
TWO_IMAGES = """void mainImage(out vec4 color, vec2 at) {
  color = at.x < 160.0 ? texture(iChannel0, vec2(0.5)) : texture(iChannel1, vec2(0.5));
}"""
CORNER = (315, 115)


def test_a_sketch_a_shader_and_a_folder_in_turn(windowed, tmp_path):
    window = windowed(SKETCH, *SIZE)
    write(tmp_path, {"é 100%/gold.FRAG": GOLD_SHADER, "my folder/main.lua": GREEN_SKETCH})
    window.command("pause")
    drop(window, tmp_path / "é 100%/gold.FRAG")
    window.wait_to_show({CORNER: GOLD})
    assert "gold.FRAG - Luster" in window.property("_NET_WM_NAME")
    drop(window, tmp_path / "my folder")
    window.wait_to_show({CORNER: GREEN})
    assert window.eval("kept") == "nil"
    window.save("my folder/main.lua", SKETCH)
    window.wait_to_show({CORNER: BLUE})


def test_a_sketch_dropped_on_a_shader_leaves_its_options_behind(windowed, tmp_path):
    shader = "uniform float red; void main() { gl_FragColor = vec4(red, 0.6, 0.2, 1.0); }"
    window = windowed({"a.frag": shader, "b.frag": shader, "main.lua": SKETCH}, *SIZE, "--set", "red=0.8")
    window.wait_to_show({CORNER: GOLD})
    drop(window, tmp_path / "main.lua")
    window.wait_to_show({CORNER: BLUE})
    drop(window, tmp_path / "b.frag")
    window.wait_to_show({CORNER: (0, 153, 51)})


def test_parameters_start_afresh_and_are_offered_again(windowed, tmp_path):
    sketch = "function draw() size = param.slider('size', 1, 0, 9) end"
    window = windowed({"main.lua": sketch, "other.lua": sketch, "a.frag": GOLD_SHADER}, *SIZE, "--set", "size=5")
    window.wait_until("size == 5")
    window.command("inspector off")
    drop(window, tmp_path / "other.lua")
    window.wait_until("size == 1")
    assert window.command("inspector")["panel"] == "Parameters"
    drop(window, tmp_path / "a.frag")
    wait_for(lambda: window.command("parameters")["parameters"] == [])


def test_the_window_keeps_its_size_but_not_the_old_title(windowed, tmp_path):
    window = windowed({"main.lua": "app.window{ width = 320, height = 120, title = 'old' }", "a.frag": GOLD_SHADER})
    drop(window, tmp_path / "a.frag")
    window.wait_to_show({CORNER: GOLD})
    assert window.size() == (320, 120) and "a.frag - Luster" in window.property("_NET_WM_NAME")


def test_the_files_of_the_last_sketch_are_no_longer_guarded(windowed, tmp_path):
    window = windowed({"main.lua": "gfx.load_texture('old.png')", "next.lua": "gfx.load_texture('own.png') " + SKETCH,
                       "old.png": png(GOLD)}, *SIZE)
    window.command("screenshot own.png")
    assert "which this run reads" in window.send("screenshot old.png")["error"]
    drop(window, tmp_path / "next.lua")
    window.wait_to_show({CORNER: BLUE})
    window.command("screenshot old.png")
    assert "which this run reads" in window.send("screenshot own.png")["error"]


def test_a_model(windowed, tmp_path):
    window = windowed({"main.lua": SKETCH, "a.obj": "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n"}, *SIZE)
    drop(window, tmp_path / "a.obj")
    window.wait_to_show({CORNER: (33, 36, 43)})
    assert window.picture().getpixel((160, 60))[0] > 60


def test_images_become_a_shaders_inputs_from_the_first(windowed, tmp_path):
    files = {"a.glsl": TWO_IMAGES, "blue.png": png(BLUE), "gold.png": png(GOLD), "green.png": png(GREEN)}
    window = windowed({"main.lua": SKETCH, **files}, *SIZE)
    drop(window, tmp_path / "blue.png", tmp_path / "a.glsl", tmp_path / "gold.png")
    window.wait_to_show({(5, 115): BLUE, CORNER: GOLD})
    drop(window, tmp_path / "green.png")
    window.wait_to_show({(5, 115): GREEN, CORNER: GOLD})
    write(tmp_path, {"cut.png": png(BLUE)[:40]})
    drop(window, tmp_path / "cut.png")
    wait_for(lambda: "cut.png: error: " in window.log)
    assert window.errors() == [] and window.picture().getpixel((5, 115))[:3] == GREEN


def test_an_image_is_refused_by_a_shader_that_takes_none(windowed, tmp_path):
    window = windowed({"a.frag": GOLD_SHADER, "a.png": png(BLUE)}, *SIZE)
    drop(window, tmp_path / "a.png")
    window.wait_to_show({(12, 16): (28, 27, 29), CORNER: GOLD})
    assert "a.png: error: a.frag has no image input" in window.log


@pytest.mark.parametrize("names, message", [
    (["notes.txt"], "notes.txt: error: it is not a sketch, a shader, a model, an image, a video or a sound"),
    (["gone.lua"], "gone.lua: error: cannot open it"),
    (["empty"], "empty: error: the folder holds no main.lua"),
    (["a.png"], "a.png: error: it can only be dropped on a shader"),
    (["bad.obj"], "bad.obj"),
    (["main.lua", "a.png"], "a sketch runs alone"),
])
def test_a_bad_drop_says_why_and_loses_nothing(windowed, tmp_path, names, message):
    window = windowed({"main.lua": SKETCH, "notes.txt": "milk", "empty/a": "", "a.png": png(GOLD),
                       "bad.obj": "f 1 2 3\n"}, *SIZE)
    window.wait_to_show({(12, 16): BLUE})
    window.eval("kept = 'changed'")
    window.command("pause")
    drop(window, *(tmp_path / name for name in names))
    window.wait_to_show({(12, 16): (21, 24, 34), CORNER: BLUE})
    assert message in window.log and window.errors() == [] and window.eval("kept") == "changed"
    assert window.picture().getcolors() == [(320 * 120, (*BLUE, 255))]


BROKEN = {
    "syntax.lua": ("\nx = (", "syntax.lua:2: error: unexpected symbol"),
    "top.lua": ("app.window{ width = 9, title = 'new' } gfx.clear(1)\nerror('early')", "top.lua:2: error: early"),
    "frame.lua": ("param.slider('size', 7, 0, 9)\nfunction draw() error('late') end", "frame.lua:2: error: late"),
    "narrow.lua": ("assert(app.width > 400, 'no room')", "narrow.lua:1: error: no room"),
    "asset.lua": ("function update() gfx.load_texture('gone.png') end", "gone.png"),
    "exit.lua": ("os.exit(3)", "exit.lua: error: it quits at once, with status 3"),
    "typo.frag": ("void main() {\n  gl_FragColor = colour;\n}", "typo.frag:2: error: "),
}


def test_a_file_that_fails_to_run_leaves_state_and_tuning_alone(windowed, tmp_path):
    window = windowed("app.window{ width = 320, height = 120, title = 'old' }\n" + SKETCH +
                      "\nfunction update() size = param.slider('size', 1, 0, 9) end")
    window.wait_until("size == 1")
    window.command("inspector off")
    window.command("set size=5")
    window.eval("kept = 'changed'")
    for name, (text, message) in BROKEN.items():
        write(tmp_path, {name: text})
        drop(window, tmp_path / name)
        wait_for(lambda: message in window.log, lambda: window.log)
        window.wait_to_show({(12, 16): (21, 24, 34), CORNER: BLUE})
        window.wait_for_frames()
        assert (window.errors(), window.eval("kept .. size")) == ([], "changed5.0")
    assert window.size() == (320, 120) and '"old"' in window.property("_NET_WM_NAME")


EFFECTS = """
assert(io.open("appended", "a")):write("file;"):close()
io.output("output") io.write("output;") io.close()
assert(os.execute("printf 'execute;' >> appended"))
assert(io.popen("cat >> appended", "w")):write("popen;"):close()
assert(os.rename("old", "renamed"))
assert(os.remove("unwanted"))
had_picture = io.open("picture.png") ~= nil
gfx.save("picture.png")
log = assert(io.open("log", "a"))
log:write("top;")
function update() if app.frame == 0 then log:write("frame;"):flush() end end
"""


def test_a_dropped_sketch_writes_files_and_runs_commands_once(windowed, tmp_path):
    window = windowed(SKETCH, *SIZE)
    write(tmp_path, {"new/main.lua": EFFECTS + GREEN_SKETCH, "new/old": "kept", "new/unwanted": ""})
    drop(window, tmp_path / "new")
    window.wait_to_show({CORNER: GREEN})
    assert window.eval("had_picture") == "false"
    assert {name: (tmp_path / "new" / name).read_text() for name in ("appended", "output", "renamed", "log")} == {
        "appended": "file;execute;popen;", "output": "output;", "renamed": "kept", "log": "top;frame;"}
    assert files_in(tmp_path / "new") == {"main.lua", "appended", "output", "renamed", "log", "picture.png"}


def test_a_dropped_sketch_that_fails_leaves_files_alone(windowed, tmp_path):
    window = windowed(SKETCH, *SIZE)
    write(tmp_path, {"new/main.lua": EFFECTS + "function draw() error('late') end", "new/old": "", "new/unwanted": ""})
    drop(window, tmp_path / "new")
    wait_for(lambda: "error: late" in window.log, lambda: window.log)
    assert window.eval("kept") == "mine" and files_in(tmp_path / "new") == {"main.lua", "old", "unwanted"}


def test_a_sketch_that_needs_its_command_opens_at_the_second_drop(windowed, tmp_path):
    window = windowed(SKETCH, *SIZE)
    write(tmp_path, {"bad.lua": "error('early')",
                     "new.lua": "assert(io.popen('echo ran | tee -a runs'):read() == 'ran')\n" + GREEN_SKETCH})
    for count in (1, 2):
        drop(window, tmp_path / "bad.lua")
        wait_for(lambda: window.log.count("error: early") == count, lambda: window.log)
    assert "drop it again" not in window.log
    drop(window, tmp_path / "new.lua")
    wait_for(lambda: "drop it again" in window.log, lambda: window.log)
    assert window.eval("kept") == "mine"
    drop(window, tmp_path / "new.lua")
    window.wait_to_show({CORNER: GREEN})
    assert (tmp_path / "runs").read_text() == "ran\n"


def test_a_dropped_shader_is_tried_with_the_runs_includes_and_macros(windowed, tmp_path):
    files = {"main.lua": SKETCH, "lib/ink.glsl": "#define INK vec4(RED, 0.6, 0.2, 1.0)",
             "a.frag": '#include "ink.glsl"\nvoid main() { gl_FragColor = INK; }'}
    window = windowed(files, *SIZE, "-I", "lib", "-D", "RED=0.8", "--fps", 30, "--samples", 0)
    drop(window, tmp_path / "a.frag")
    window.wait_to_show({CORNER: GOLD})


def test_a_folder_that_holds_one_shader_opens_it(windowed, tmp_path):
    window = windowed({"main.lua": SKETCH, "toy/a.frag": GOLD_SHADER}, *SIZE)
    drop(window, tmp_path / "toy")
    window.wait_to_show({(8, 8): GOLD})


def test_a_dropped_sketch_is_tried_with_the_limits_of_webgl(windowed, tmp_path):
    window = windowed({"main.lua": SKETCH, "b.lua": "assert(gfx.supports('geometry'), 'too much')"}, *SIZE, "--webgl")
    window.eval("kept = 'changed'")
    drop(window, tmp_path / "b.lua")
    window.wait_to_show({(12, 16): (21, 24, 34), CORNER: BLUE})
    assert "too much" in window.log and window.eval("kept") == "changed"
