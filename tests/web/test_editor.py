"""The page with `--editor`, used through its keyboard and buttons."""

import json
import shlex

import pytest

from chromium import CTRL
from harness import open_picture, png, render, run

MAIN = """count = 0
function update() count = count + 1 end
function draw()
  gfx.clear(1, 0, 0)
end
"""
RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


@pytest.fixture
def editor(export, tab):
    return lambda files=MAIN, *options: tab((1000, 500)).load(export(files, "--editor", *options))


def retype(page, line, text):
    box = page.run(f"document.querySelectorAll('.cm-line')[{line - 1}].getBoundingClientRect().toJSON()")
    page.click(box["right"] - 5, box["y"] + 5)
    page.call("Input.dispatchKeyEvent", type="keyDown", key="Home", code="Home", windowsVirtualKeyCode=36, modifiers=8)
    page.type(text)


def wait_for_color(page, color):
    page.wait_for(lambda: page.picture().getpixel((9, 9)) == color)


def texts(page, selector):
    return page.run(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")


def test_an_edit_changes_the_picture_keeps_the_state_and_survives_a_refresh(editor, tmp_path):
    page = editor()
    wait_for_color(page, RED)
    page.eval("rawset(_ENV, 'count', 100000)")
    retype(page, 4, "gfx.clear(0, 1, 0)")
    wait_for_color(page, GREEN)
    assert int(page.eval("count")) > 100000

    page.load(tmp_path / "page.html")
    wait_for_color(page, GREEN)
    assert texts(page, ".cm-line")[3] == "  gfx.clear(0, 1, 0)"
    page.click_on("#revert")
    wait_for_color(page, RED)


def test_an_endless_loop_is_stopped_even_after_a_refresh_and_can_be_mended(editor, tmp_path):
    page = editor(MAIN, "--timeout", 0.3)
    page.eval("rawset(_ENV, 'count', 100000)")
    retype(page, 4, "while true do end ")
    page.wait_for(lambda: "main.lua:4: stopped after running" in str(texts(page, "#faults button")))
    retype(page, 4, "gfx.clear(0, 1, 0)")
    wait_for_color(page, GREEN)
    assert int(page.eval("count")) > 100000

    retype(page, 4, "while true do end ")
    page.load(tmp_path / "page.html")
    page.wait_for(lambda: texts(page, "#faults button"))
    retype(page, 4, "gfx.clear(0, 1, 0)")
    wait_for_color(page, GREEN)


def test_a_shader_has_a_tab_and_its_error_a_line(editor):
    page = editor({"main.lua": "function draw() gfx.effect('fx/a.frag') end",
                   "fx/a.frag": "void main() {\r\n  gl_FragColor = vec4(1, 0, 0, 1);\r\n}\r\n"})
    assert texts(page, "[role=tab]") == ["main.lua", "fx/a.frag"]
    page.click_on("[role=tab]:last-child")
    retype(page, 2, "gl_FragColor = nothing_such;")
    page.wait_for(lambda: texts(page, ".cm-lintRange-error") and "fx/a.frag:2: " in texts(page, "#faults button")[0])
    assert "".join(texts(page, ".cm-lintRange-error")).strip() == "gl_FragColor = nothing_such;"
    assert texts(page, ".faulty") == ["fx/a.frag"]
    retype(page, 2, "float x = 2; gl_FragColor = vec4(0, x / 2, 0, 1);")
    wait_for_color(page, GREEN)
    page.wait_for(lambda: not texts(page, "#faults button, .cm-lintRange-error"))


def test_completion_comes_from_the_api(editor):
    page = editor()
    retype(page, 4, "gfx.circ")
    page.wait_for(lambda: texts(page, ".cm-completionLabel") == ["circle"])
    page.wait_for(lambda: texts(page, ".api code") == ["gfx.circle(x, y, radius)"])


@pytest.mark.parametrize("typed, lines", [("x = 1 do", ["  x = 1 do", "    "]), ("gfx.circ", ["  gfx.circle", "end"])])
def test_enter_finishes_a_member_but_is_a_new_line_after_a_word(typed, lines, editor):
    page = editor(MAIN + "-- down")
    retype(page, 4, typed)
    page.wait_for(lambda: texts(page, ".cm-completionLabel"))
    page.run("new Promise(done => setTimeout(done, 200))")  # CodeMirror ignores keys as its list opens.
    page.press("Enter")
    assert [line.rstrip() for line in texts(page, ".cm-line")[3:5]] == [line.rstrip() for line in lines]


def test_an_edit_is_applied_though_completion_stays_open(editor):
    page = editor()
    retype(page, 4, "if 1 then gfx.clear(0, 1, 0) end")
    wait_for_color(page, GREEN)


def test_the_buttons_pause_and_go_back(editor):
    page = editor()
    page.wait_for(lambda: int(page.eval("count")) > 3)
    page.click_on("#pause")
    page.wait_for(lambda: texts(page, "#pause") == ["Play"])
    count = int(page.eval("count"))
    page.click_on("#back")
    page.wait_for(lambda: int(page.eval("count")) == count - 1)
    page.click_on("#inspect")
    page.wait_for(lambda: page.command("inspector")["open"])


def test_saving_a_parameter_to_source_reaches_the_tab(editor):
    page = editor("size = param.slider('size', 1, 0, 9)")
    page.command("set size=4")
    page.command("save-parameters")
    page.wait_for(lambda: texts(page, ".cm-line") == ["size = param.slider('size', 4, 0, 9)"])


def test_tuning_survives_a_refresh_until_the_default_changes(editor, export, tmp_path):
    sketch = """function draw()
      gfx.clear(param.color('ink', '%s'))
      gfx.effect('blur')
      if app.frame > 20 then shape = param.choice('shape', { 'a square', 'a ring' }) end
    end"""
    page = editor(sketch % "#f00")
    page.wait_for(lambda: page.eval("rawget(_ENV, 'shape')") != "nil")
    for setting in ("ink=#00ff00", "shape=a ring", "blur.radius=3"):
        page.command(f"set {setting}")
    page.load(tmp_path / "page.html")
    wait_for_color(page, GREEN)
    page.wait_for(lambda: "a ring" in page.eval("rawget(_ENV, 'shape')"))
    assert {each["setting"]: each["value"] for each in page.command("parameters")["parameters"]}["blur.radius"] == 3

    page.load(export(sketch % "#00f", "--editor"))
    page.wait_for(lambda: "a ring" in page.eval("rawget(_ENV, 'shape')"))
    assert page.picture().getpixel((9, 9)) == (0, 0, 255, 255)


def test_namesakes_in_two_shaders_keep_their_own_values(editor, download, tmp_path):
    tint = "uniform float k = 0.0; // 0..1\n" \
           "void main() { gl_FragColor = texture2D(u_texture, v_uv); gl_FragColor.%s = k; }"
    page = editor({"main.lua": "function draw() gfx.effect('a.frag') gfx.effect('fx/b.frag') end",
                   "a.frag": tint % "r", "fx/b.frag": tint % "g"})
    page.command("set fx/b.frag:k=1")
    wait_for_color(page.load(tmp_path / "page.html"), GREEN)
    folder = download(page)
    words = shlex.split((folder / "how-to-run.txt").read_text().splitlines()[2])[1:]
    assert run("render", *words, "--size", "16x16", "-o", "out.png", cwd=folder).stderr == ""
    assert open_picture(folder / "out.png").getpixel((9, 9)) == GREEN


@pytest.mark.parametrize("commands, wanted", [(["set size=8", "save-parameters"], 8), (["set size=1"], 1), ([], 5)])
def test_the_reader_s_value_outranks_the_export_s(commands, wanted, editor, download, tmp_path):
    page = editor("size = param.slider('size', 1, 0, 9)", "--set", "size=5")
    for command in commands:
        page.command(command)
    page.wait_for(lambda: "save-parameters" not in commands or "8" in texts(page, ".cm-line")[0])
    assert page.load(tmp_path / "page.html").command("parameters")["parameters"][0]["value"] == wanted
    assert f"luster main.lua --set=size={wanted}\n" in (download(page) / "how-to-run.txt").read_text()


def test_an_added_file_is_kept_until_it_is_removed(editor, download, tmp_path):
    page = editor()
    page.run("prompt = () => 'tools.lua'")
    page.click_on("#add")
    retype(page, 1, "return 7")
    page.load(tmp_path / "page.html")
    assert page.eval("require 'tools'") == "7" and page.run("document.querySelector('#remove').hidden")
    page.click_on("[role=tab]:last-child")
    for answer, left in (("false", ["main.lua", "tools.lua"]), ("true", ["main.lua"])):
        page.run(f"confirm = () => {answer}")
        page.click_on("#remove")
        assert texts(page, "[role=tab]") == left
    assert not (download(page) / "tools.lua").exists()
    assert texts(page.load(tmp_path / "page.html"), "[role=tab]") == ["main.lua"]


def test_the_download_runs_on_the_desktop(editor, download):
    saved = "\ufeff" + MAIN.replace("\n", "\r\n") + "dot = gfx.load_texture('pictures/é.png')"
    page = editor({"main.lua": saved.encode(), "pictures/é.png": png("lime")})
    retype(page, 4, "gfx.image(dot, 0, 0)")
    folder = download(page)
    assert render(folder, "--size", "16x16").getpixel((9, 9)) == GREEN
    assert (folder / "main.lua").read_bytes() == saved.replace("clear(1, 0, 0)", "image(dot, 0, 0)").encode()


def test_the_download_tells_how_to_run_it_as_tuned(editor, download):
    page = editor("function draw() gfx.clear(param.color('ink', '#f00')) param.slider('idle', 1, 0, 2) "
                  "gfx.effect('blur') end")
    page.command("set ink=#00ff00")
    page.command("set blur.radius=3")
    folder = download(page)
    words = shlex.split((folder / "how-to-run.txt").read_text().splitlines()[2])[1:]
    assert "idle" not in str(words) and "--set=blur.radius=3" in words
    run("render", *words, "--size", "16x16", "-o", "out.png", cwd=folder)
    assert open_picture(folder / "out.png").getpixel((9, 9)) == GREEN


def test_an_edit_of_a_file_that_has_been_exported_anew_is_kept_beside_it(editor, export):
    page = editor()
    retype(page, 4, "mine = 1")
    page.press("s", CTRL)
    page.load(export(MAIN.replace("1, 0, 0", "0, 1, 0"), "--editor"))
    wait_for_color(page, GREEN)
    assert texts(page, "[role=tab]") == ["main.lua", "earlier-main.lua"]
    page.click_on("[role=tab]:last-child")
    assert "  mine = 1" in texts(page, ".cm-line")


def test_two_tabs_of_the_browser_share_their_edits(editor, tab, tmp_path):
    first = editor()
    second = tab((1000, 500)).load(tmp_path / "page.html")
    retype(first, 4, "one = 1 ")
    second.wait_for(lambda: texts(second, ".cm-line")[3] == "  one = 1 ")
    retype(second, 1, "two = 2 count = 0 ")
    first.wait_for(lambda: texts(first, ".cm-line")[0] == "two = 2 count = 0 ")
    assert texts(first, ".cm-line")[3] == "  one = 1 "


def test_text_and_names_stay_text(editor):
    markup = "<img src=x onerror=\"title='ran'\">"
    code = f"-- </script><!-- {markup}\nprint([[{markup}]]) require([[{markup}]])"
    page = editor({"main.lua": code, f"{markup}.lua": f"app.window {{ title = [[{markup}]] }}"})
    page.wait_for(lambda: texts(page, "#console") == [markup])
    assert texts(page, "[role=tab]") == ["main.lua", f"{markup}.lua"] and "\n".join(texts(page, ".cm-line")) == code
    assert page.run("document.title") == markup and page.run("document.querySelectorAll('img').length") == 0
