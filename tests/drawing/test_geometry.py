"""OBJ models with their materials, on screen."""

from PIL import Image

from harness import near, render, run, write

# Two squares side by side, each four pixels wide under the sketch's camera.
OBJ = """mtllib looks.mtl
v -2 0 0\nv 0 0 0\nv 0 2 0\nv -2 2 0\nv 2 0 0\nv 2 2 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl paint
f 1 2 3 4
usemtl print
f 2/1 5/2 6/3 3/4
"""
MTL = "newmtl paint\nKd 0.8 0.4 0.2\nd 0.5\nnewmtl print\nKd 1 1 1\nmap_Kd maps/print.png\n"
CORNERS = [(204, 51, 102), (51, 153, 102), (102, 51, 204), (153, 153, 51)]
CORNER_PIXELS = [(4, 0), (7, 0), (4, 3), (7, 3)]
PAINT, BLACK = (102, 51, 26), (0, 0, 0)


def prepare(folder, drawing):
    write(folder, {"art/pair.obj": OBJ, "art/looks.mtl": MTL, "main.lua": f"""
        local model = gfx.load_model("art/pair.obj")
        function draw()
          gfx.ortho(-2, 2, -2, 2)
          gfx.cull("back")
          gfx.light(false)
          {drawing}
        end"""})


def draw(folder, drawing):
    prepare(folder, drawing)
    (folder / "art/maps").mkdir()
    image = Image.new("RGB", (2, 2))
    image.putdata(CORNERS)
    image.resize((4, 4), Image.NEAREST).save(folder / "art/maps/print.png")
    return render(folder / "main.lua", "--size", "8x8")


def test_materials_give_colour_opacity_and_an_upright_texture(tmp_path):
    picture = draw(tmp_path, "gfx.draw(model)")
    assert near(picture.getpixel((1, 1)), PAINT)
    assert all(near(picture.getpixel(at), colour) for at, colour in zip(CORNER_PIXELS, CORNERS))
    assert near(picture.getpixel((1, 5)), BLACK)


def test_colour_and_light_multiply_the_material(tmp_path):
    picture = draw(tmp_path, """
        gfx.color(1, 0.5, 1)
        gfx.light { direction = { 0, -4, -3 }, color = 0.5, ambient = 0.2 }
        gfx.draw(model)""")
    assert near(picture.getpixel((4, 3)), (51, 13, 102))


def test_a_texture_in_the_state_replaces_the_material_s(tmp_path):
    picture = draw(tmp_path, "gfx.texture(gfx.new_texture(1, 1, { pixels = { 0.2, 0.4, 0.6, 1 } })) gfx.draw(model)")
    assert near(picture.getpixel((4, 0)), (51, 102, 153))


def test_a_range_may_cross_materials(tmp_path):
    picture = draw(tmp_path, "gfx.draw(model, 4, 6) assert(gfx.stats().vertices == 6)").convert("RGB")
    for left in (0, 4):
        drawn = [pixel != BLACK for pixel in picture.crop((left, 0, left + 4, 4)).getdata()]
        assert sum(drawn) == 10  # half of the square, with the four pixels that the diagonal crosses


def test_a_shader_gets_the_model_s_attributes(tmp_path):
    picture = draw(tmp_path, """
        gfx.shader(gfx.new_shader { fragment = "void main() { gl_FragColor = vec4(v_uv, v_normal.z * 0.4, 1.0); }" })
        gfx.draw(model)""")
    assert near(picture.getpixel((5, 0)), (255 * 1.5 / 4, 255 * 3.5 / 4, 102))


def test_a_missing_texture_warns_and_the_model_still_loads(tmp_path):
    prepare(tmp_path, "local least, most = model:bounds() print(model:triangle_count(), least.x, most.y)")
    done = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=tmp_path)
    assert [float(word) for word in done.stdout.split()] == [4, -2, 2]
    assert done.stderr.count("warning: ") == 1 and "print.png" in done.stderr
