"""Geometry and tessellation stages."""

import json

import numpy
import pytest

from harness import environment, run, supports, write

PASS_ON = "in vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }"
# Each point becomes a square that reaches `size` each way.
SQUARES = """layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
#include "corner.glsl"
uniform float size; // = 0.5 [0, 1]
out vec3 tint;
void main() {
  for (int i = 0; i < 4; i++) {
    tint = vec3(0, 1, 0);
    gl_Position = gl_in[0].gl_Position + vec4(size * corner(i), 0, 0);
    EmitVertex();
  }
}"""
CORNER = "vec2 corner(int i) { return vec2(i & 1, i >> 1) * 2.0 - 1.0; }"
CONTROL = """layout(vertices = 4) out;
uniform float level; // = 4 [1, 64]
patch out float blue;
float levels[2];
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  levels[0] = level;
  if (gl_InvocationID == 0) blue = 1.0;
  barrier();
  for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = levels[0];
  for (int i = 0; i < 2; i++) gl_TessLevelInner[i] = levels[0];
}"""
# Each vertex becomes a point.
EVALUATION = """layout(quads, equal_spacing, point_mode) in;
patch in float blue;
out vec3 tint;
void main() {
  vec4 low = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x);
  vec4 high = mix(gl_in[3].gl_Position, gl_in[2].gl_Position, gl_TessCoord.x);
  gl_Position = mix(low, high, gl_TessCoord.y);
  tint = vec3(0, 0, blue);
}"""
FILES = {"pass.vert": PASS_ON, "squares.geom": SQUARES, "corner.glsl": CORNER, "grid.tesc": CONTROL,
         "grid.tese": EVALUATION, "tint.frag": "in vec3 tint; void main() { gl_FragColor = vec4(tint, 1); }"}
POINT = """shader = gfx.load_shader{vertex = "pass.vert", geometry = "squares.geom", fragment = "tint.frag"}
local mesh = gfx.new_mesh({a_position = {{0, 0}}}, {mode = "points"})
function draw() gfx.shader(shader); gfx.draw(mesh) end"""
PATCH = """shader = gfx.load_shader{vertex = "pass.vert", tess_control = "grid.tesc", tess_evaluation = "grid.tese",
  fragment = "tint.frag"}
local mesh = gfx.new_mesh({a_position = {{-0.76, -0.76}, {0.74, -0.76}, {0.74, 0.74}, {-0.76, 0.74}}},
  {mode = "patches", patch = 4})
function draw() gfx.shader(shader); gfx.draw(mesh) end"""


@pytest.fixture
def sketch(live):
    def start(main, **files):
        if "tess_" in main and not supports("tessellation"):
            pytest.skip("the driver has no tessellation")
        session = live({"main.lua": main, **FILES, **files}, "--samples", 1)
        session.step()
        return session
    return start


def lit(session, channel):
    session.step()
    assert session.errors() == []
    return int((numpy.asarray(session.picture())[..., channel] > 128).sum())


def test_a_geometry_stage_has_includes_parameters_and_reloading(sketch):
    session = sketch(POINT)
    assert lit(session, 1) == 32 * 24
    session.command("set size=0.25")
    assert lit(session, 1) == 16 * 12
    session.save("corner.glsl", CORNER.replace("2.0 - 1.0", "1.0"))
    assert lit(session, 1) == 8 * 6
    session.save("squares.geom", SQUARES.replace("vec3(0, 1, 0)", "vec3(1, 0, 0)"))
    assert (lit(session, 0), lit(session, 1)) == (8 * 6, 0)


def test_tessellation_makes_a_vertex_for_each_level(sketch):
    session = sketch(PATCH)
    assert lit(session, 2) == 5 * 5
    session.command("set level=6")
    assert lit(session, 2) == 7 * 7
    session.save("grid.tesc", CONTROL.replace("levels[0] = level", "levels[0] = level / 3.0"))
    assert lit(session, 2) == 3 * 3


@pytest.mark.parametrize("main, name, old, new, line, cause", [
    (POINT, "squares.geom", "EmitVertex()", "EmitVertx()", 10, "EmitVertx"),
    (POINT, "corner.glsl", "2.0 - 1.0", "2.0 - one", 1, "one"),
    (PATCH, "grid.tesc", "barrier();", "barrier(1);", 9, "barrier"),
    (PATCH, "grid.tese", "vec3(0, 0, blue)", "vec2(0, blue)", 8, "vec2"),
    (POINT, "squares.geom", "out vec3 tint;\nvoid main() {", "out vec3 tint; in float gone[];\nvoid main() { "
     "gl_PointSize = gone[0];", 5, "gone"),
    (POINT, "tint.frag", "tint", "tone", 1, "the geometry shader does not write; it writes vec3 tint"),
], ids=range(6))
def test_a_broken_save_names_its_line_and_keeps_the_picture(sketch, main, name, old, new, line, cause):
    session = sketch(main)
    before = session.picture()
    session.save(name, FILES[name].replace(old, new))
    session.step()
    [error] = session.errors()
    assert (error["file"], error["line"]) == (name, line) and cause in error["message"]
    assert session.picture() == before


def test_an_error_in_a_string_names_the_line_of_the_sketch(sketch):
    session = sketch("gfx.new_shader{geometry = [[\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\n"
                     "void main() { nothing; }]]}")
    assert session.errors()[0]["line"] == 4


def test_a_geometry_stage_alone_works_between_the_built_in_ones(sketch):
    session = sketch("""local shader = gfx.new_shader{geometry = [[
        layout(triangles) in; layout(triangle_strip, max_vertices = 6) out;
        void main() {
          for (int i = 0; i < 6; i++) {
            gl_Position = gl_in[i % 3].gl_Position + vec4(i / 3, 0, 0, 0) * v_color[0].r;
            EmitVertex();
            if (i == 2) EndPrimitive();
          }
        }]]}
        function draw() gfx.shader(shader); gfx.color(1, 0, 0); gfx.rect(4, 4, 10, 8) end""")
    assert (lit(session, 0), lit(session, 1)) == (2 * 80, 0)


def test_the_triangles_of_shapes_serve_as_patches(sketch):
    session = sketch("""local shader = gfx.new_shader{tess_evaluation = [[layout(triangles) in;
        void main() {
          gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
          gl_Position.x = gl_Position.x * 2.0 + 1.0;
        }]]}
        function draw() gfx.shader(shader); gfx.rect(4, 4, 10, 8) end""")
    assert lit(session, 0) == 2 * 80


# Of eight vertices, by the OpenGL specification's section on primitive types.
@pytest.mark.parametrize("mode, takes, shapes", [
    ("lines_adjacency", "lines_adjacency", 2), ("line_strip_adjacency", "lines_adjacency", 5),
    ("triangles_adjacency", "triangles_adjacency", 1), ("triangle_strip_adjacency", "triangles_adjacency", 2)])
def test_adjacency_modes(sketch, mode, takes, shapes):
    session = sketch(f"""local shader = gfx.new_shader{{geometry = [[
        layout({takes}) in; layout(points, max_vertices = 1) out;
        void main() {{ gl_Position = vec4(0.01 + 0.1 * float(gl_PrimitiveIDIn), 0.01, 0, 1); EmitVertex(); }}]]}}
        mesh = gfx.new_mesh({{a_position = gfx.new_buffer("vec2", 8)}}, {{mode = "{mode}"}})
        function draw() gfx.line_width(3); gfx.shader(shader); gfx.draw(mesh) end""")
    assert lit(session, 0) == shapes
    assert session.eval("mesh:triangle_count()") == str(shapes if "triangle" in mode else 0)


@pytest.mark.parametrize("main, cause", [
    (POINT.replace('"points"', '"lines"'), "the geometry shader takes 'points', but this draws 'lines'"),
    (POINT.replace('"points"', '"patches"'), "patches need a shader with a 'tess_evaluation' stage"),
    (PATCH.replace('"patches", patch = 4', '"triangle_fan"'), "cannot draw a 'triangle_fan'"),
    (PATCH.replace('"patches"', '"triangles"'), "option 'patch' needs"),
    (PATCH.replace('tess_evaluation = "grid.tese",', ""), "'tess_control' needs 'tess_evaluation'"),
], ids=range(5))
def test_geometry_that_does_not_suit_the_shader_is_an_error(sketch, main, cause):
    assert cause in sketch(main).errors()[0]["message"]


def test_check_finds_nothing_wrong_with_them(tmp_path):
    write(tmp_path, {"main.lua": POINT, **FILES})
    assert "warning" not in run("check", "main.lua", cwd=tmp_path).stderr


def test_opengl_3_3_says_that_it_has_no_tessellation(tmp_path):
    write(tmp_path, {"main.lua": "print(gfx.supports('geometry'), gfx.supports('tessellation'))\n" + PATCH, **FILES})
    old = environment(MESA_GL_VERSION_OVERRIDE="3.3", MESA_GLSL_VERSION_OVERRIDE="330")
    done = run("render", "main.lua", "-o", "out.png", cwd=tmp_path, env=old, status=1)
    assert done.stdout == "true\tfalse\n"
    assert "main.lua:2" in done.stderr and "tessellation shaders need OpenGL 4.0" in done.stderr


def test_a_misspelt_member_of_a_struct_gets_one_warning(sketch):
    session = sketch("""local shader = gfx.new_shader{fragment = [[struct Light { vec4 color; float spare; };
        uniform Light lights[2]; void main() { gl_FragColor = lights[1].color; }]]}
        shader:set("lights", {{colour = "#fff", spare = 1}, {colour = "#fff"}})""")
    assert session.log == "main.lua:3: warning: uniform 'lights' has no member 'colour' (did you mean 'color'?)\n"


@pytest.mark.parametrize("declaration, statement, pixels", [
    ("", "gl_ClipDistance[0] = a_position.x - 16.0;", 48 * 48),
    ("", "gl_ClipDistance[0] = a_position.x - 16.0; gl_ClipDistance[1] = 12.0 - a_position.y;", 48 * 12),
    ("const int WATER = 1;", "gl_ClipDistance[WATER] = a_position.x - 16.0;", 48 * 48),
    ("const int N = 2; out float gl_ClipDistance[N];",
     "for (int i = 0; i < N; i++) gl_ClipDistance[i] = a_position[i] - 8.0;", 56 * 40)])
def test_the_clip_distances_that_a_shader_writes_clip_its_draws_alone(sketch, declaration, statement, pixels):
    session = sketch(f"""local shader = gfx.new_shader{{vertex = [[{declaration}
          void main() {{ gl_Position = u_mvp * a_position; {statement} }}]]}}
        function draw()
          gfx.clear(0, 0, 0); gfx.blend("add")
          gfx.shader(shader); gfx.color(1, 0, 0); gfx.rect(0, 0, 64, 48)
          gfx.shader(); gfx.color(0, 1, 0); gfx.rect(0, 0, 64, 48)
        end""")
    assert (lit(session, 0), lit(session, 1)) == (pixels, 64 * 48)


def test_choosing_a_layer_in_a_shader_is_an_error_at_its_line(sketch):
    session = sketch(POINT)
    session.save("squares.geom", SQUARES.replace("EmitVertex();", "gl_Layer = 1; EmitVertex();"))
    session.step()
    [error] = session.errors()
    assert error["line"] == 10 and "gfx.canvas(volume, layer)" in error["message"]


def test_an_effect_that_writes_depth_takes_part_in_the_depth_test(sketch):
    session = sketch("""local ramp = gfx.new_shader{fragment =
          "void main() { gl_FragDepth = v_uv.x; gl_FragColor = vec4(1, 0, 0, 1); }"}
        function draw()
          gfx.ortho(-1, 1, -1, 1, -1, 1); gfx.depth("less"); gfx.effect(ramp)
          gfx.translate(0, 0, 0.5); gfx.color(0, 1, 0); gfx.rect(-1, -1, 2, 2)
        end""")
    assert (lit(session, 0), lit(session, 1)) == (16 * 48, 48 * 48)


@pytest.mark.parametrize("lines, cause", [
    ("gfx.stencil{test = 'equal', value = 1}", 'fails the stencil test "equal"'),
    ("gfx.color_mask(false)", "the colour mask is off"),
    ("gfx.color_mask(false); gfx.rect(0, 0, 9, 9); gfx.color_mask(); gfx.stencil{test = 'never'}", "stencil test"),
    ("gfx.shader(silent)", "emits no vertex"),
    ("lamps:set('lamps[2].glow', 1)", "past its last, which is lamps[1]")])
def test_check_names_what_silently_goes_wrong(tmp_path, lines, cause):
    write(tmp_path, {"main.lua": f"""local silent = gfx.new_shader{{geometry = [[layout(triangles) in;
          layout(points, max_vertices = 1) out; void main() {{ gl_Position = vec4(1); }}]]}}
        local lamps = gfx.new_shader{{fragment = [[struct Lamp {{ float glow; }}; uniform Lamp lamps[2];
          void main() {{ gl_FragColor = vec4(lamps[0].glow); }}]]}}
        function draw() {lines}
          gfx.rect(10, 10, 30, 30) end"""})
    done = run("check", "main.lua", "--size", "64x48", "--json", cwd=tmp_path)
    [warning] = json.loads(done.stdout)["warnings"]
    assert cause in warning["message"]
