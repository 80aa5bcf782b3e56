"""Compute shaders, and the objects of the drawing kit over a save."""

import pytest

from harness import environment, near, run, write

SCALE = """layout(local_size_x = 2) in;
buffer Points { vec3 points[]; };
buffer Sums { float sums[]; };
uniform float factor; // = 2
void main() {
  uint i = gl_GlobalInvocationID.x;
  points[i] *= factor;
  sums[i] = points[i].x + points[i].z;
}"""
SETUP = """shader = gfx.load_shader("scale.glsl")
points, sums = gfx.new_buffer("vec3", {0,0,0, 8,0,1, 0,8,2, 8,8,3}), gfx.new_buffer("float", 4)
shader:set{Points = points, Sums = sums}
"""


@pytest.fixture
def sketch(live):
    def start(main):
        session = live({"main.lua": main, "scale.glsl": SCALE}, "--fps", 1)
        if session.eval("gfx.supports('compute')") != "true":
            pytest.skip("the driver has no compute shaders")
        session.step()
        assert session.errors() == []
        return session
    return start


def test_storage_is_read_back_and_drawn_with_no_barrier_from_the_script(sketch):
    session = sketch(SETUP + """local mesh = gfx.new_mesh({a_position = points}, {mode = "triangle_strip"})
        function draw() shader:dispatch(2); gfx.draw(mesh) end""")
    assert session.eval("table.concat(sums:get(), ' ')") == "0.0 18.0 4.0 22.0"
    picture = session.picture()
    assert near(picture.getpixel((14, 14)), (255, 255, 255)) and near(picture.getpixel((18, 14)), (0, 0, 0))


def test_one_number_is_enough_for_a_counter(sketch):
    session = sketch("""counter = gfx.new_buffer("uint", 1)
        local shader = gfx.new_shader{compute = [[layout(local_size_x = 4) in; buffer Count { uint count; };
                                                  void main() { atomicAdd(count, 1u); }]]}
        shader:set("Count", counter); shader:dispatch(3, 2)""")
    assert session.eval("table.concat(counter:get(), ' ')") == "24"


@pytest.mark.parametrize("making", ["gfx.new_texture(64, 48, {format = 'rgba32f'})",
                                    "gfx.new_canvas({format = 'rgba32f', samples = 4})"])
def test_an_image_is_written_and_then_drawn(sketch, making):
    session = sketch(f"""local image = {making}
        local shader = gfx.new_shader{{compute = [[layout(local_size_x = 8, local_size_y = 8) in;
          layout(rgba32f) uniform image2D result;
          void main() {{
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            imageStore(result, at, vec4(vec2(at) / 50.0, u_frame, 1));
          }}]]}}
        function draw() shader:set("result", image); shader:dispatch(8, 6); gfx.image(image, 0, 0) end""")
    assert near(session.picture().getpixel((10, 27)), (51, 102, 0))


@pytest.mark.parametrize("code, words", [
    ("gfx.load_shader('scale.glsl'):dispatch(1)", "has not been set"),
    ("gfx.load_shader('scale.glsl'):set('Sums', gfx.new_canvas())", "was given a texture"),
    ("gfx.load_shader('scale.glsl'):dispatch(1, 1 << 30)", "past this driver's limit"),
    ("gfx.new_shader{compute = 'layout(local_size_x = 1) in; layout(r32f) uniform image2D i; void main() "
     "{ imageStore(i, ivec2(0), vec4(1)); }'}:set('i', gfx.new_texture(1, 1))", "format"),
    ("gfx.shader(gfx.load_shader('scale.glsl'))", "cannot draw"),
    ("gfx.effect('scale.glsl')", "cannot draw"),
    ("gfx.new_shader{fragment = 'void main() {}'}:dispatch(1)", "not a compute shader"),
])
def test_misuse_is_a_clear_error(sketch, code, words):
    assert words in sketch("").send(f"eval {code}")["error"]


def test_a_driver_without_compute_says_so(tmp_path):
    write(tmp_path, {"scale.glsl": SCALE, "main.lua": "print(gfx.supports('compute'))", "use.lua": SETUP})
    old = environment(MESA_GL_VERSION_OVERRIDE="3.3", MESA_GLSL_VERSION_OVERRIDE="330")
    if run("render", "main.lua", "-o", "o.png", cwd=tmp_path, env=old).stdout != "false\n":
        pytest.skip("only Mesa can play an older driver")
    log = run("render", "use.lua", "-o", "o.png", cwd=tmp_path, env=old, status=1).stderr
    assert log.startswith("use.lua:1: error: ") and "need OpenGL 4.3" in log


def test_a_new_mesh_draws_from_the_buffer_that_a_save_has_kept(sketch):
    main = SETUP + """mesh = gfx.new_mesh({a_position = points}, {mode = "%s"})
        function update() shader:dispatch(2) end"""
    session = sketch(main % "points")
    session.save("main.lua", main % "lines")
    session.step()
    assert session.eval("select(2, mesh:bounds()).x") == "32.0"
    session.save("scale.glsl", SCALE.replace("= 2\nvoid", "= 3\nvoid"))
    session.step()
    assert session.eval("select(2, mesh:bounds()).x") == "96.0"


def test_particles_are_kept_whether_or_not_their_options_change(live):
    main = """sprite = gfx.new_texture(1, 1)
        kept = gfx.new_particles{rate = 2, life = 99, texture = sprite}
        edited = gfx.new_particles{rate = 2, life = %d}
        function update(dt) kept:update(dt); edited:update(dt) end"""
    session = live(main % 99, "--fps", 1)
    session.step(3)
    session.save("main.lua", main % 98)
    session.step(2)
    assert session.eval("kept:count() .. ' ' .. edited:count()") == "10 10"
