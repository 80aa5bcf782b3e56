"""No output replaces a file that the run reads."""

import io
import os
from pathlib import Path

import pytest
from PIL import Image

from desktop import desktop, windowed
from fonts import SANS
from harness import files_in, open_picture, png, run, write

__all__ = ["desktop", "windowed"]
pytestmark = pytest.mark.usefixtures("in_own_folder")

RED, BLUE = png("red"), (0, 0, 255, 255)
DRAW_BLUE = " function draw() gfx.clear(0, 0, 1) end"
FRAGMENT = "uniform sampler2D u_tex0;\nvoid main() { gl_FragColor = texture2D(u_tex0, vec2(0.5)).gbra; }\n"
TRIANGLE = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
MODEL = {"m.obj": TRIANGLE, "m.mtl": "newmtl m\nmap_Kd in.png\n"}


def contents():
    return {name: Path(name).read_bytes() for name in files_in(Path.cwd())}


def assert_refused(*arguments):
    before = contents()
    assert "which this run reads" in run(*arguments, "--size", "16x16", status=1).stderr
    assert contents() == before


@pytest.mark.parametrize("files, arguments", [
    ({"a.frag": FRAGMENT}, ["a.frag", "in.png"]),
    (MODEL, ["m.obj"]),
    ({"main.lua": "gfx.load_model('m.obj')", **MODEL}, ["main.lua"]),
    ({"main.lua": "gfx.load_texture('in.png'):release()"}, ["main.lua"]),
    ({"main.lua": "io.open('in.png', 'rb'):read('a')"}, ["main.lua"]),
    ({"main.lua": "for _ in io.lines('in.png') do end"}, ["main.lua"]),
    ({"main.lua": "io.input('in.png')"}, ["main.lua"]),
    ({"main.lua": "io.open('in.png', 'r+'):read(1)"}, ["main.lua"]),
    ({"main.lua": "local file = io.open('in.png', 'a+b') file:seek('set') file:read('a')"}, ["main.lua"]),
    ({"main.lua": "for _ in io.open('in.png'):lines() do end"}, ["main.lua"]),
    ({"main.lua": "io.input(io.open('in.png')) io.read(1)"}, ["main.lua"]),
], ids=["companion", "model", "material", "texture", "io.open", "io.lines", "io.input", "r+", "a+b", "file:lines",
        "io.read"])
def test_a_render_leaves_a_picture_that_it_reads(files, arguments):
    write(".", {"in.png": RED, **files})
    assert_refused("render", *arguments, "-o", "in.png")


@pytest.mark.parametrize("source", ["main.lua", "module.lua", "a.frag", "part.glsl", "m.mtl", "font.ttf"])
def test_a_link_leads_no_render_to_another_kind_of_input(source):
    write(".", {"main.lua": "require('module') gfx.load_shader('a.frag') gfx.load_model('m.obj') "
                "gfx.load_font('font.ttf')", "module.lua": "", "a.frag": '#include "part.glsl"\n', "in.png": RED,
                "part.glsl": FRAGMENT, "font.ttf": SANS.read_bytes(), **MODEL})
    os.symlink(source, "out.png")
    assert_refused("render", "main.lua", "-o", "out.png")


@pytest.mark.parametrize("read, output", [("art/in.png", "art/../art//in.png"), ("art/in.png", "soft.png"),
                                          ("soft.png", "art/in.png"), ("art/in.png", "hard.png")])
def test_any_name_of_the_input_is_refused(read, output):
    write(".", {"art/in.png": RED, "a.frag": FRAGMENT})
    os.symlink("art/in.png", "soft.png")
    os.link("art/in.png", "hard.png")
    assert_refused("render", "a.frag", read, "-o", output)


def test_a_video_leaves_a_file_first_read_in_its_last_frame():
    Image.new("RGB", (16, 16), "red").save(gif := io.BytesIO(), "gif")
    write(".", {"in.gif": gif.getvalue(),
                "main.lua": "function draw() if app.frame == 3 then gfx.load_texture('in.gif') end end"})
    assert_refused("render", "main.lua", "--frames", "0:4", "--fps", "25", "-o", "in.gif")


@pytest.mark.parametrize("number", ["app.frame", "3 - app.frame", "app.frame == 3 and 0 or 9"])
def test_numbered_frames_leave_a_sequence_in_whatever_order_it_is_read(number):
    write(".", {"main.lua": f"function draw() gfx.load_texture(({number}) .. '.png') end",
                **{f"{index}.png": RED for index in (0, 1, 2, 3, 9)}})
    assert_refused("render", "main.lua", "--frames", "0:4", "-o", "%d.png")


def test_numbered_frames_replace_older_files_that_are_not_read():
    write(".", {"main.lua": "gfx.load_texture('in.png')" + DRAW_BLUE, "in.png": RED, "0.png": RED, "2.png": RED})
    run("render", "main.lua", "--size", "16x16", "--frames", "0:3", "-o", "%d.png")
    assert [open_picture(f"{index}.png").getpixel((0, 0)) for index in range(3)] == [BLUE] * 3
    assert set(contents()) == {"main.lua", "in.png", "0.png", "1.png", "2.png"}


@pytest.mark.parametrize("save", ["gfx.save('in.png')", "photo:save('./in.png')"])
def test_a_sketch_does_not_save_over_what_it_loaded(save):
    write(".", {"in.png": RED, "main.lua": f"photo = gfx.load_texture('in.png') function draw() {save} end"})
    assert_refused("render", "main.lua", "-o", "out.png")


@pytest.mark.parametrize("mode", ["r", "rb", "r+", "a+"])
def test_asking_whether_a_file_exists_is_not_reading_it(mode):
    write(".", {"out.png": RED, "main.lua": f"assert(io.open('out.png', '{mode}')):close()" + DRAW_BLUE})
    run("render", "main.lua", "--size", "16x16", "-o", "out.png")
    assert open_picture("out.png").getpixel((0, 0)) == BLUE


def test_a_restart_forgets_what_the_last_run_read_and_guards_what_the_next_reads(live):
    session = live({"main.lua": "gfx.load_texture('in.png')" + DRAW_BLUE, "in.png": RED, "once.png": RED})
    session.eval("gfx.load_texture('once.png')")
    assert "which this run reads" in session.send("screenshot once.png")["error"]
    session.command("restart")
    session.step()
    session.command("screenshot once.png")
    assert open_picture("once.png").getpixel((0, 0)) == BLUE
    assert "which this run reads" in session.send("screenshot in.png")["error"]


def test_a_sketch_still_replaces_its_own_file_after_a_restart(live):
    session = live({"main.lua": DRAW_BLUE})
    session.step()
    session.command("screenshot own.png")
    session.command("restart")
    session.eval("gfx.load_texture('own.png')")
    session.step()
    session.command("screenshot own.png")


def test_a_sketch_replaces_its_own_files():
    write(".", {"own.png": RED, "score": "1", "main.lua": """function draw()
        gfx.clear(0, 0, app.frame / 2) gfx.save('own.png') gfx.load_texture('own.png'):release()
        local score = io.open('score'):read('n')
        io.open('score', 'w'):write(score + 1):close() end"""})
    run("render", "main.lua", "--size", "16x16", "--frame", "2", "-o", "out.png")
    assert open_picture("own.png").getpixel((0, 0)) == BLUE and Path("score").read_text() == "4"


def test_a_key_saves_the_painting_that_was_loaded(windowed):
    write(".", {"painting.png": RED})
    window = windowed("""app.window{ width = 64, height = 64 } gfx.load_texture('painting.png')
        function draw() gfx.clear(0, 0, 1) if input.pressed('s') then gfx.save('painting.png') saved = true end end""")
    window.keys("s")
    window.wait_until("saved")
    assert open_picture("painting.png").getpixel((0, 0)) == BLUE


def test_a_screenshot_leaves_an_input_even_after_an_editor_has_replaced_it(live):
    session = live({"main.lua": "gfx.load_texture('in.png')" + DRAW_BLUE, "in.png": RED})
    session.step()
    write(".", {"next.png": png("lime")})
    os.replace("next.png", "in.png")
    assert "which this run reads" in session.send("screenshot in.png")["error"]
    assert Path("in.png").read_bytes() == png("lime")
    write(".", {"shot.png": RED})  # likely to get the inode that the input had
    session.command("screenshot shot.png")
    assert open_picture("shot.png").getpixel((0, 0)) == BLUE
