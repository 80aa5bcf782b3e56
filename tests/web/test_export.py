"""What goes into a page, and what stays out."""

import gzip

import pytest

from goldens import alike
from harness import ROOT, near, open_picture, png, run, write
from manual import blocks, commands
from media import animation, sine, wav
from model_files import Gltf, ply
from pages import names_in, unpack

SHOW = "function draw() gfx.image(gfx.load_texture(%s), 0, 0, app.width, app.height) end"


def test_a_small_page_is_small_and_makes_no_request(export, tab):
    path = export("function draw() gfx.text('hello', 9, 9) end")
    assert len(gzip.compress(path.read_bytes(), 6)) <= 2_500_000
    page = tab().load(path)
    requested = {event["request"]["url"] for event in page.events("Network.requestWillBeSent")}
    assert {url for url in requested if not url.startswith(("data:", "blob:"))} == {path.as_uri()}


def test_it_holds_the_files_that_the_sketch_may_need_and_no_others(export, tmp_path):
    needed = {
        "main.lua": """
            -- "commented.png" is not wanted.
            local NAMES, tools = { "cat" }, require "lib.tools"
            local FOLDER = "art/"
            local DIARY = "diary.txt"
            io.open("log.txt", "w"):write("ran"):close()
            function update()
              if not input.pressed("space") then return end
              require("later")
              gfx.load_shader("late.frag")
              gfx.load_model("models/box.obj")
              gfx.load_texture("pets/" .. NAMES[1] .. ".png")
              gfx.load_texture(("frames/f%02d.png"):format(app.frame % 2))
              for line in io.lines("level.csv") do print(line) end
              io.open("maps/" .. level .. "/" .. ("t_%d_%d"):format(x, y) .. ".txt")
              for kind in pairs { fox = 1 } do gfx.load_texture("pets/" .. kind .. ".png") end
              gfx.load_texture(FOLDER .. "sun.png")
              gfx.save("shot.png")
              gfx.save(string.format("shots/%04d.png", app.frame))
              gfx.save(app.frame .. ".png")
              io.open(DIARY, "a")
              print(("%d"):format(3), ".git/config", "/etc/passwd")
            end""",
        "lib/tools.lua": "return {}", "later.lua": "return gfx.load_texture('sky.png')", "sky.png": png("red"),
        "late.frag": '#include "common.glsl"\nvoid main() { gl_FragColor = vec4(K); }', "common.glsl": "#define K 1",
        "models/box.obj": "mtllib box.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
        "models/box.mtl": "newmtl a\nmap_Kd wood.png\n", "models/wood.png": png("red"), "level.csv": "1,2",
        "maps/2/t_3_-4.txt": "", "art/sun.png": png("red"), "pets/fox.png": png("red"),
        "pets/cat.png": png("red"), "frames/f00.png": png("red"), "frames/f01.png": png("red")}
    private = ["commented.png", "pets/dog.png", "frames/final.png", "shot.png", "log.txt", ".env", "other.lua",
               "shots/0001.png", "20240101.png", "diary.txt", "2024", ".git/config", "maps/2/notes.txt", "art/7"]
    path = export({**needed, **dict.fromkeys(private, "private")})
    assert names_in(path) == set(needed)
    assert (tmp_path / "source/log.txt").read_text() == "private"


def test_pack_adds_what_cannot_be_foreseen(export):
    files = {"main.lua": "", "data/a.txt": "a", "data/deep/b.txt": "b", "data/.hidden": "c", "d.txt": "d"}
    assert names_in(export(files, "--pack", "data")) == {"main.lua", "data/a.txt", "data/deep/b.txt"}


def test_a_file_that_was_not_foreseen_is_reported_with_the_cure(export, tab):
    sketch = "function draw() if app.frame == 11 then gfx.load_texture(('gnp.a'):reverse()) end end"
    page = tab().load(export({"main.lua": sketch, "a.png": png("red")}), "?frame=11")
    assert "name it with --pack" in page.command("status")["errors"][0]["message"]


def test_packing_a_folder_leaves_out_the_page_itself(tmp_path):
    write(tmp_path, {"main.lua": "", "page.html": "old"})
    run("render", "main.lua", "--pack", ".", "-o", "page.html", cwd=tmp_path)
    assert names_in(tmp_path / "page.html") == {"main.lua"}


@pytest.mark.parametrize("folder, include, names", [
    ("work", "art/k.glsl", {"art/a.frag", "art/k.glsl"}),
    ("{top}/far/lib", "k.glsl", {"a.frag", "outside-1/k.glsl"}),
])
def test_an_include_folder_may_lie_above_or_far_away(folder, include, names, tab, tmp_path):
    write(tmp_path, {"work/art/a.frag": f"#include <{include}>\nvoid main() {{ gl_FragColor = K; }}",
                     **dict.fromkeys(["work/art/k.glsl" if "/" in include else "far/lib/k.glsl"],
                                     "#define K vec4(0, 1, 0, 1)")})
    run("render", "work/art/a.frag", "-I", folder.format(top=tmp_path), "-o", "page.html", cwd=tmp_path)
    assert names_in(tmp_path / "page.html") == names
    assert tab().load(tmp_path / "page.html", "?frame=0").picture().getpixel((9, 9)) == (0, 255, 0, 255)


def test_a_shader_that_the_sketch_may_pass_over_is_only_warned_of(tmp_path):
    write(tmp_path, {"main.lua": "if gfx.supports('compute') then gfx.load_shader { compute = 'a.comp' } end",
                     "a.comp": "layout(local_size_x = 1) in; void main() {}"})
    assert "a.comp: warning: the page cannot use it: WebGL 2 has no compute" in run(
        "render", "main.lua", "-o", "page.html", cwd=tmp_path).stderr


DOUBLE = "#version 400\nout vec4 c;\nvoid main() { c = vec4(double(1)); }"


@pytest.mark.parametrize("code, place, name", [
    (f"gfx.new_shader {{ fragment = [[\n{DOUBLE}]] }}", "main.lua:5", "'double'"),
    (f"local TEXT = [=[{DOUBLE}]=]\ngfx.new_shader({{ fragment = TEXT, }})", "main.lua:4", "'double'"),
    (f"gfx.new_shader {{ fragment = {DOUBLE!r} }}", "main.lua:2", "'double'"),
    ("gfx.new_shader {\ncompute = 'layout(local_size_x = 1) in; void main() {}' }", "main.lua:3", "compute"),
    ("gfx.load_shader { geometry = 'a.glsl' }", "a.glsl", "geometry"),
    ("gfx.new_particles { step = [[\nvelocity.x = float(double(1));\n]] }", "main.lua:3", "'double'"),
    ("gfx.blend { logic = 'xor' }", "main.lua:2", "logic"),
    ("gfx.load_shader('b.vert', 'b.frag')", "b.frag:2", "another way"),
    (f"t = {{ supports = 1 }} gfx.new_shader {{ fragment = {DOUBLE!r} }}", "main.lua:2", "'double'"),
])
def test_what_only_a_later_frame_uses_is_refused_too(code, place, name, tmp_path):
    write(tmp_path, {"main.lua": f"function later()\n{code}\nend", "a.glsl": "void main() { EmitVertex(); }",
                     "b.vert": "out float q; void main() { q = 1; gl_Position = a_position; }",
                     "b.frag": "#version 450\nin float q; void main() { gl_FragDepth = q * gl_MaxCullDistances; }"})
    first_line = run("render", "main.lua", "-o", "page.html", cwd=tmp_path, status=1).stderr.splitlines()[0]
    assert first_line.startswith(f"{place}: error: ") and "WebGL 2" in first_line and name in first_line


def test_keys_and_pieces_that_only_look_like_shaders_pass(export):
    assert names_in(export("""
        things = { geometry = "cube", compute = "a; b", logic = "and", step = "double it; then stop" }
        sums = { compute = "function(x) return { x, x } end" }
        local text = "void main() { gl_FragColor = vec4(double(1)); }"
        text = text:gsub("double", "float")
        gfx.new_shader { fragment = text }
        pcall(gfx.new_shader, { compute = "layout(local_size_x = 1) in; void main() {}" })
        function later(kind)
          gfx.new_shader { fragment = "void main() { double" .. kind }
          gfx.new_shader { fragment = "in vec2 from_vertex; void main() { gl_FragColor = from_vertex.xyxy; }" }
        end""")) == {"main.lua"}


@pytest.mark.parametrize("joint", ["", "]] .. [["], ids=["whole", "in parts"])
def test_a_later_string_brings_its_includes(joint, export, tab):
    sketch = """function draw() if app.frame == 11 then gfx.effect(gfx.new_shader { fragment = [[
        #include "k.glsl"
        %s void main() { gl_FragColor = K; }]] }) end end""" % joint
    page = tab().load(export({"main.lua": sketch, "k.glsl": "#define K vec4(0, 2 / 2., 0, 1)"}), "?frame=11")
    assert page.picture().getpixel((9, 9)) == (0, 255, 0, 255), page.log


def test_it_tells_nothing_of_the_disk_above_the_sketch(tab, tmp_path):
    write(tmp_path, {"client/art/main.lua": SHOW % "'../shared/a.png'", "client/shared/a.png": png("lime")})
    run("render", tmp_path / "client/art", "-o", tmp_path / "page.html")
    assert names_in(tmp_path / "page.html") == {"art/main.lua", "shared/a.png"}
    assert b"client" not in unpack(tmp_path / "page.html")[1]
    assert tab().load(tmp_path / "page.html", "?frame=0").picture().getpixel((9, 9)) == (0, 255, 0, 255)


@pytest.mark.parametrize("name", ["'../source/a.png'", "'link/a.png'", "'{folder}/source/a.png'", "'{folder}/b.png'"])
def test_a_file_is_found_however_the_sketch_names_it(name, export, tab, tmp_path):
    write(tmp_path, {"b.png": png("lime"), "source/a.png": png("lime"), "elsewhere/a.png": png("lime")})
    (tmp_path / "source/link").symlink_to(tmp_path / "elsewhere")
    page = tab().load(export(SHOW % name.format(folder=tmp_path)), "?frame=0")
    assert page.picture().getpixel((9, 9)) == (0, 255, 0, 255), page.log


def test_options_and_companions_reach_the_page(export, tab):
    files = {"a.frag": "#include <k.glsl>\nuniform sampler2D u_tex0; uniform float blue;\n"
                       "void main() { gl_FragColor = vec4(K * RED, texture2D(u_tex0, vec2(0.5)).g, blue, 1); }",
             "lib/k.glsl": "#define K 0.5", "-b.png": png("lime")}
    path = export(files, "-I", "lib", "-D", "RED=0.4", "--set", "blue=0.6", "--size", "30x20", "./-b.png")
    picture = tab().load(path, "?frame=0").picture()
    assert picture.size == (30, 20) and near(picture.getpixel((9, 9)), (51, 255, 153))


@pytest.mark.parametrize("files", [
    {"m.glb": Gltf().paint({"baseColorFactor": [0, 1, 0, 1]}).binary()},
    {"m.gltf": Gltf().paint({"baseColorFactor": [0, 1, 0, 1]}).text("m.bin"), "m.bin": Gltf().buffer},
    {"m.ply": ply(color=(0, 255, 0))},
], ids=lambda files: next(iter(files)))
def test_a_model_is_converted(files, export, tab):
    sketch = f"""function draw() gfx.light(false) gfx.translate(0, 40) gfx.scale(20, -20, 1)
        gfx.draw(gfx.load_model('{next(iter(files))}')) end"""
    page = tab().load(export({"main.lua": sketch, **files}), "?frame=0")
    assert near(page.picture().getpixel((20, 20)), (0, 255, 0)), page.log


def test_only_an_editor_s_page_holds_the_originals_of_what_is_converted(export):
    files = {"main.lua": "app.load_sound('a.wav')", "a.wav": wav(sine(440, 0.1))}
    assert files["a.wav"] not in unpack(export(files))[1]
    assert files["a.wav"] in unpack(export(files, "--editor"))[1]


def test_an_animation_may_be_both_a_picture_and_a_video(export, tab):
    sketch = "still, film = gfx.load_texture('a.gif'), gfx.load_video('a.gif')"
    page = tab().load(export({"main.lua": sketch, "a.gif": animation("gif", [100] * 4)}), "?frame=0")
    assert page.command("status")["errors"] == []


def test_an_installed_font_comes_along_for_the_characters_that_need_it(export, tab):
    later = "function draw() if app.frame == 11 then gfx.text('%s', 0, 0, 40) end end"
    plain, chinese = later % "a" + " print('漢') -- 字", later % "漢"
    assert names_in(export(plain)) == {"main.lua"}
    path = export(chinese, "--size", "48x48")
    run("render", "source/main.lua", "--size", "48x48", "--frame", 11, "-o", "desktop.png", cwd=path.parent)
    assert alike(tab().load(path, "?frame=11").picture(), open_picture(path.parent / "desktop.png"))


@pytest.mark.parametrize("files, message", [
    ({"main.lua": "\nerror('oh')"}, "main.lua:2: error: oh"),
    ({"main.lua": "function draw() if app.time > 9 then gfx.load_shader('a.frag') end end",
      "a.frag": "#version 400\nout vec4 c;\nvoid main() { c = vec4(double(1)); }"}, "a.frag:3: error: WebGL 2 has no"),
    ({"main.lua": "function draw() if app.time > 9 then gfx.load_model('a.glb') end end", "a.glb": "no"},
     "a.glb: error"),
])
def test_a_failed_export_leaves_the_old_page(files, message, tmp_path):
    write(tmp_path, {**files, "page.html": "old"})
    assert message in run("render", "main.lua", "-o", "page.html", cwd=tmp_path, status=1).stderr
    assert (tmp_path / "page.html").read_text() == "old" and not list(tmp_path.glob(".luster*"))


def test_a_command_is_warned_of_and_not_run(tmp_path):
    write(tmp_path, {"main.lua": "\nos.execute('touch ran')"})
    assert "main.lua:2: warning: a web page cannot run a command" in run(
        "render", "main.lua", "-o", "page.html", cwd=tmp_path).stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("page", ["README.md", "docs/web.md"])
def test_the_manual_s_pages_run(page, tab, tmp_path):
    lines = commands("".join(code for language, code in blocks(ROOT / page) if language == "sh"))
    exports = [words for words in lines if "hello.html" in words]
    assert exports and run("new", "hello", cwd=tmp_path)
    for words in exports:
        assert run(*words, cwd=tmp_path).stderr == "packed hello/main.lua\n"
        assert len(tab().load(tmp_path / "hello.html", "?frame=3").picture().getcolors(1 << 20)) > 9


def test_a_path_may_have_backslashes_as_on_windows(export, tab):
    path = export({"main.lua": SHOW % r"[[art\a.png]]", r"art\a.png": png((51, 102, 153))})
    assert names_in(path) == {"main.lua", "art/a.png"}
    assert near(tab().load(path, "?frame=0").picture().getpixel((4, 4)), (51, 102, 153))


def test_labels_and_outputs_bring_no_files_and_numbered_modules_do(export):
    sketch = """function draw()
      gfx.text("passwords", 0, 0) gfx.text("notes.txt", 0, 0) print("2024.txt")
      if app.time > 9 then io.open(os.time() .. ".txt", "w"):close() require("levels.l" .. app.frame % 3) end
    end"""
    files = dict.fromkeys(["passwords.txt", "notes.txt", "2024.txt", "levels/l1.lua", "more/a", "more/a~"], "\n")
    assert names_in(export({"main.lua": sketch, **files}, "--pack", "more")) == {"main.lua", "levels/l1.lua", "more/a"}


def test_a_folder_is_one_folder_though_a_link_spells_it_in_two_ways(tmp_path):
    write(tmp_path / "private/real", {"main.lua": "\n", "levels/a.txt": "a"})
    (tmp_path / "link").symlink_to("private/real")
    run("render", tmp_path / "link/main.lua", "--pack", "levels", "-o", tmp_path / "page.html", cwd=tmp_path / "link")
    assert names_in(tmp_path / "page.html") == {"main.lua", "levels/a.txt"}
