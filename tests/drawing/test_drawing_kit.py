"""Where meshes, shaders, canvases and the batch meet."""

import io

import pytest
from PIL import Image

from harness import near, render, run, write


def picture_of(folder, drawing, *options):
    write(folder, {"main.lua": f"function draw()\n{drawing}\nend"})
    return render("main.lua", "--size", "16x16", "--samples", 1, *options, cwd=folder)


def warnings_of(folder, drawing):
    write(folder, {"main.lua": f"function draw()\n{drawing}\ngfx.clear()\nend"})
    return run("render", "main.lua", "--size", "16x16", "--frame", 2, "-o", "out.png", cwd=folder).stderr.splitlines()


@pytest.fixture
def compute(live):
    if live("").eval("gfx.supports('compute')") != "true":
        pytest.skip("the driver is older than OpenGL 4.3")


def test_each_plain_draw_of_an_instanced_mesh_is_its_first_instance(tmp_path):
    picture = picture_of(tmp_path, """
        local mesh = gfx.new_mesh({a_position = {{0, 0}, {4, 0}, {0, 4}, {4, 4}},
                                   a_color = {{0.8, 0.4, 0.2}, {0.2, 0.2, 0.6}}},
                                  {mode = "triangle_strip", instanced = {"a_color"}})
        for _ = 1, 3 do gfx.draw(mesh) gfx.translate(4, 0) end""")
    assert all(near(picture.getpixel((x, 1)), (204, 102, 51)) for x in (1, 5, 9))


def reading(name):
    return (f"gfx.shader(gfx.new_shader{{vertex = 'attribute vec4 a_position, a_normal, {name}; "
            f"void main() {{ gl_Position = a_position + a_normal + {name}; gl_PointSize = 1.0; }}'}}) ")


@pytest.mark.parametrize("drawing, wanted, hint", [
    (reading("a_wieght") + "gfx.draw(gfx.new_mesh{a_position = {{0, 0}}, a_weight = {1}})", "a_wieght",
     " (the mesh has 'a_weight')"),
    (reading("a_colour") + "gfx.rect(0, 0, 4, 4)", "a_colour", " (did you mean 'a_color'?)"),
    (reading("a_sise") + "local p = gfx.new_particles{} p:emit(1) gfx.draw(p)", "a_sise",
     " (did you mean 'a_size'?)"),
    (reading("momentum") + "gfx.cube()", "momentum", ""),
    ("gfx.draw(gfx.new_mesh{position = {{0, 0}}})", "a_position", " (the mesh has 'position')"),
], ids=["mesh", "shape", "particles", "solid", "built-in shader"])
def test_a_missing_attribute_warns_once_at_its_draw(tmp_path, drawing, wanted, hint):
    assert warnings_of(tmp_path, drawing) == [
        f"main.lua:2: warning: the vertex shader reads '{wanted}', which the geometry lacks{hint}"]


def test_a_missing_integer_is_zero_and_a_missing_matrix_the_identity(tmp_path):
    picture = picture_of(tmp_path, """
        gfx.shader(gfx.new_shader{vertex = [[#version 330
          in vec4 a_position; in int id; in uvec2 cell; in mat4 place; uniform mat4 u_mvp; out vec4 v_color;
          void main() {
            v_color = place * vec4(0.2, 0.4, 0.6, 1) + vec4(id, cell, 0);
            gl_Position = u_mvp * a_position;
          }]]})
        gfx.rect(0, 0, 4, 4)""")
    assert near(picture.getpixel((1, 1)), (51, 102, 153))


def test_a_vertex_shader_needs_none_of_the_built_in_attributes(tmp_path):
    assert warnings_of(tmp_path, reading("a_weight") + "gfx.draw(gfx.new_mesh{a_weight = {1}})") == []


@pytest.mark.parametrize("level, red", [(0.4, 30), (0.8, 10)])
def test_a_canvas_painted_from_an_edited_file_is_kept_unless_the_edit_changes(live, level, red):
    sketch = """
        local tile, canvas = gfx.load_texture("tile.png"), gfx.new_canvas(4, 4)
        tile:set_pixels({0, %s, 0, 1}, 0, 0, 1, 1)
        gfx.canvas(canvas); gfx.image(tile, 0, 0, 4, 4)
        function draw()
          gfx.canvas(canvas); gfx.blend("add"); gfx.color(10 / 255, 0, 0); gfx.rect(0, 0, 4, 4)
          red = math.floor(canvas:get_pixel(1, 1) * 255 + 0.5)
        end -- saved %d times"""
    tile = io.BytesIO()
    Image.new("RGB", (1, 1)).save(tile, "PNG")
    session = live({"main.lua": sketch % (0.4, 0), "tile.png": tile.getvalue()})
    session.step(2)
    session.save("main.lua", sketch % (level, 1))
    session.step()
    assert session.eval("red") == str(red)


@pytest.mark.parametrize("drawing", [
    "gfx.shader(gfx.new_shader{fragment = 'void main() { gl_FragColor = vec4(1.0); }'}) gfx.rect(0, 0, 16, 16)",
    "gfx.shader(gfx.new_shader{fragment = 'void main() { gl_FragData[0] = vec4(1.0); }'}) gfx.rect(0, 0, 16, 16)",
    "local p = gfx.new_particles{position = {8, 8}, size = 12} p:emit(1) gfx.draw(p)",
], ids=["gl_FragColor", "gl_FragData", "particles"])
def test_an_output_that_the_shader_lacks_is_left_alone(tmp_path, compute, drawing):
    picture = picture_of(tmp_path, f"""
        local a, b = gfx.new_canvas(16, 16), gfx.new_canvas(16, 16)
        gfx.canvas(a, b); gfx.clear(0.2, 0.4, 0.6); gfx.blend("none")
        {drawing}
        gfx.canvas(); gfx.shader(); gfx.image(a, -7, 0); gfx.image(b, 7, 0)""")
    assert near(picture.getpixel((1, 8)), (255, 255, 255)) and near(picture.getpixel((15, 8)), (51, 102, 153))


def test_light_added_to_a_second_output_is_saved(tmp_path):
    picture_of(tmp_path, """
        local a, b = gfx.new_canvas(4, 4), gfx.new_canvas(4, 4)
        gfx.shader(gfx.new_shader{fragment = "void main() { gl_FragData[0] = gl_FragData[1] = v_color; }"})
        gfx.canvas(a, b); gfx.blend("add"); gfx.color(0.4, 0.2, 0); gfx.rect(0, 0, 4, 4)
        b:save("b.png")""")
    with Image.open(tmp_path / "b.png") as saved:
        assert near(saved.getpixel((1, 1)), (255, 128, 0, 102))


def test_particles_show_a_see_through_canvas_as_an_image_does(tmp_path):
    picture = picture_of(tmp_path, """
        local half = gfx.new_canvas(4, 4)
        gfx.canvas(half); gfx.clear(0.8, 0.4, 0, 0.5); gfx.canvas()
        local p = gfx.new_particles{position = {8, 8}, size = 8, texture = half} p:emit(1) gfx.draw(p)""")
    assert near(picture.getpixel((8, 8)), (102, 51, 0))


@pytest.mark.parametrize("making", ["gfx.new_texture(64, 1, {", "gfx.new_canvas(64, 1, {samples = 4, "])
def test_an_image_that_is_also_sampled_gives_what_it_held_before(tmp_path, compute, making):
    picture = picture_of(tmp_path, f"""
        local row = {making}pixels = ("\\x33\\0\\0\\xFF"):rep(64)}})
        local shift = gfx.new_shader{{compute = [[
          layout(local_size_x = 1) in; layout(rgba8) uniform image2D after; uniform sampler2D before;
          void main() {{
            int x = int(gl_GlobalInvocationID.x);
            imageStore(after, ivec2(x, 0), texelFetch(before, ivec2(max(x - 1, 0), 0), 0) + vec4(0.2, 0, 0, 0));
          }}]]}}
        shift:set{{after = row, before = row}}
        shift:dispatch(64)
        gfx.image(row, 0, 0)""")
    assert all(near(picture.getpixel((x, 0)), (102, 0, 0)) for x in range(16))


STORING = """local store = gfx.new_shader{fragment = [[#version 430
      layout(rgba8) uniform image2D side; buffer Points { vec2 points[]; }; out vec4 color;
      void main() { imageStore(side, ivec2(0), vec4(1)); points[0] = vec2(7, 9); color = vec4(1); }]]}
    local canvas, points = gfx.new_canvas(4, 4), gfx.new_buffer("vec2", 1)
    store:set{side = canvas, Points = points}; gfx.shader(store)
"""


def test_the_target_cannot_be_an_image_too(tmp_path, compute):
    [warning] = warnings_of(tmp_path, STORING + "gfx.canvas(canvas) gfx.rect(0, 0, 4, 4)")
    assert "nothing is drawn: the shader's image2D 'side' is a canvas that it draws into" in warning


def test_bounds_see_what_the_last_draw_stored(tmp_path, compute):
    assert warnings_of(tmp_path, STORING + """
        local mesh = gfx.new_mesh{a_position = points}
        gfx.rect(0, 0, 4, 4)
        assert(mesh:bounds().y == 9)""") == []
