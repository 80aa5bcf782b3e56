"""Finalizers never run inside a draw or an upload, and garbage still gives way to what a sketch asks for."""

import numpy
import pytest

from harness import png, render, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

SMALL = ["--size", "16x16", "--samples", "1", "--max-gpu-memory", "4"]
RED = png(numpy.full((512, 512, 3), (255, 0, 0)))
# It leaves garbage that only a refusal brings to light, since nothing has grown since a collection.
LITTER = """collectgarbage('stop')
    function litter(side) local big = gfx.new_texture(side, side) gfx.new_texture(1, 1) end """


def printed(sketch):
    write(".", {"main.lua": sketch})
    return run("render", "main.lua", *SMALL, "-o", "out.png").stdout.split()


def test_a_finalizer_does_not_run_inside_a_draw():
    assert printed("""local canvas, spare = gfx.new_canvas(600, 600), gfx.new_texture(700, 700)
        local mesh = gfx.new_mesh { a_position = { {0, 0}, {9, 0}, {0, 9} } }
        function draw()
          gfx.canvas(canvas) gfx.texture(canvas)
          collectgarbage() collectgarbage('stop') spare = nil
          setmetatable({}, { __gc = function() mesh:release() print('finalized') end })
          gfx.draw(mesh) print('drawn')
        end""") == ["drawn", "finalized"]


@pytest.mark.parametrize("made, read", [
    ("gfx.new_buffer('float', list)", "made:get()[1]"),
    ("gfx.new_texture(400, 250, { format = 'r32f', pixels = list })", "made:get_pixel(0, 0)"),
    ("gfx.new_mesh { a_position = points }", "made:bounds().x"),
])
def test_a_finalizer_does_not_overwrite_the_list_being_uploaded(made, read):
    assert printed(LITTER + f"""local list, points = {{}}, {{}}
        for i = 1, 100000 do list[i], points[i] = 7, vec2(7, 7) end
        litter(1000)
        setmetatable({{}}, {{ __gc = function() gfx.new_buffer('float', {{1, 2, 3}}) print('finalized') end }})
        local made = {made}
        print(({read}))""") == ["finalized", "7.0"]


@pytest.mark.parametrize("call", [
    "gfx.new_canvas(512, 512)", "gfx.new_particles { count = 20000 }", "particles:set { count = 20000 }",
    "gfx.load_texture('red.png')", "gfx.effect('blur')"])
def test_garbage_gives_way(call):
    write(".", {"red.png": RED})
    assert printed("""local canvas, particles = gfx.new_canvas(256, 256), gfx.new_particles { count = 1 }
        collectgarbage('stop')
        do local big = gfx.new_texture(970, 970) gfx.new_texture(1, 1) end
        gfx.canvas(canvas) """ + call + " print(gfx.stats().gpu_bytes < 3 << 20)") == ["true"]


def test_garbage_does_not_cost_a_model_its_texture():
    write(".", {"red.png": RED, "a.mtl": "newmtl m\nKd 1 1 1\nmap_Kd red.png\n",
                "a.obj": "mtllib a.mtl\nv 0 0 0\nv 40 0 0\nv 0 40 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
                "main.lua": LITTER + "litter(1000) model = gfx.load_model('a.obj')"
                " function draw() gfx.draw(model) end"})
    red, green, _, _ = render("main.lua", *SMALL).getpixel((8, 8))
    assert red > 100 and green == 0


def test_garbage_gives_way_to_a_saved_image(live):
    session = live({"main.lua": LITTER + "image = gfx.load_texture('a.png')"
                    " function draw() gfx.image(image, 0, 0, 16, 16) end", "a.png": png("blue")}, *SMALL)
    session.step()
    session.eval("litter(900)")
    write(session.folder, {"a.png": RED})
    session.step(3)
    assert session.errors() == [] and session.picture().getpixel((8, 8)) == (255, 0, 0, 255)
