"""What nothing uses gives way, so that a sequence of any length plays."""

import os

import numpy
import pytest

from fonts import SANS
from harness import png, render, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

# Each picture takes 1 MiB.
SMALL = ["--size", "16x16", "--samples", "1", "--max-gpu-memory", "4"]
SHOW = "function show(n) gfx.image(gfx.load_texture(n .. '.png'), 0, 0, 16, 16) end "
PICTURES = {f"{index}.png": png(numpy.full((512, 512, 3), (10 * index, 0, 0))) for index in range(20)}
LAST = (190, 0, 0, 255)


def last_pixel(sketch, frame=0):
    write(".", {"main.lua": SHOW + sketch, **PICTURES})
    return render("main.lua", *SMALL, "--frame", frame).getpixel((8, 8))


@pytest.mark.parametrize("start", ["", "collectgarbage('stop')", "collectgarbage('generational')",
                                   "big = gfx.new_texture(512, 1024)"])
def test_a_sequence_plays(start):
    assert last_pixel(start + " function draw() show(app.frame) end", 19) == LAST


def test_one_frame_goes_through_a_sequence():
    assert last_pixel("function draw() for n = 0, 19 do show(n) end end") == LAST


def test_a_sequence_loops_live_and_what_is_held_stays(live):
    session = live({"main.lua": SHOW + "kept = gfx.load_texture('1.png') function draw() show(app.frame % 20) end",
                    **PICTURES}, *SMALL)
    for _ in range(4):
        session.step(10)
        session.save("main.lua", (session.folder / "main.lua").read_text() + " ")
    assert session.errors() == [] and session.picture().getpixel((8, 8)) == LAST
    assert session.eval("kept == gfx.load_texture('1.png')") == "true"
    assert int(session.eval("gfx.stats().gpu_bytes")) <= 4.5 * 2**20  # a save leaves an eighth of the cap free


def test_spent_pictures_and_garbage_make_room_for_a_canvas():
    assert last_pixel("""collectgarbage('stop')
        function draw() if app.frame == 19 then gfx.new_texture(512, 1280) end
          gfx.new_texture(512, 256) show(app.frame) end""", 19) == LAST


def test_a_sequence_of_textured_models_plays():
    for index in range(20):
        write(".", {f"{index}.mtl": f"newmtl m\nmap_Kd {index}.png\n", f"{index}.obj": f"mtllib {index}.mtl\n"
                    "v 0 0 0\nv 40 0 0\nv 0 40 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"})
    alone = last_pixel("function draw() gfx.draw(gfx.load_model('19.obj')) end")
    assert last_pixel("function draw() gfx.draw(gfx.load_model(app.frame .. '.obj')) end", 19) == alone
    assert alone[0] > 100 and alone[1] == 0


def test_a_shader_in_use_by_name_keeps_its_uniforms():
    write(".", {"a.frag": "uniform float green; void main() { gl_FragColor = vec4(0, green, 0, 1); }"})
    assert last_pixel("""gfx.load_shader('a.frag'):set('green', 1)
        function draw() for n = 0, 19 do show(n) end
          gfx.shader(gfx.load_shader('a.frag')) gfx.rect(0, 0, 16, 16) end""", 2) == (0, 255, 0, 255)


def test_pictures_that_are_held_still_meet_the_cap():
    write(".", {"main.lua": "kept = {} for n = 0, 19 do kept[n] = gfx.load_texture(n .. '.png') end", **PICTURES})
    assert "out of GPU memory" in run("render", "main.lua", *SMALL, "-o", "out.png", status=1).stderr


def test_unused_fonts_give_way(live, tmp_path):
    write(".", {"0.ttf": SANS.read_bytes()})
    os.truncate("0.ttf", 32 << 20)
    for index in range(1, 30):
        os.link("0.ttf", f"{index}.ttf")
    session = live("before = gfx.stats().objects function draw() gfx.load_font(app.frame .. '.ttf') end")
    session.step(30)
    assert session.errors() == []
    assert int(session.eval("gfx.stats().objects - before")) <= 24  # 512 MiB of them, and half as much again


def test_a_save_to_any_frame_of_a_long_sequence_is_seen_when_it_is_next_shown(live):
    session = live({"main.lua": """function draw() end
        function reds() local sum = 0
          for n = 1, 600 do sum = sum + gfx.load_texture(n .. '.png'):get_pixel(0, 0) end
          return math.floor(sum) end""", **{f"{index}.png": png("black") for index in range(1, 601)}})
    session.step()
    assert session.eval("reds()") == "0"
    session.eval("collectgarbage()")
    session.step(3)
    write(".", {f"{index}.png": png("red") for index in range(1, 601)})
    session.step()
    assert session.eval("reds()") == "600"
