"""Points and a mesh's lines have the width that was asked for, wherever their centres are."""

import numpy as np
import pytest

from harness import render, write

SHADERS = {
    "built-in": "",
    "fragment": "fragment = 'void main() { gl_FragColor = v_color; }'",
    "vertex": "vertex = 'void main() { gl_Position = vec4(a_position.xy / vec2(32, -32) + vec2(-1, 1), 0, 1); }'",
    "varyings": """
        vertex = [[#define OUT out
                   OUT vec2 st; flat out int count; out Block { vec3 tint; } block;
                   void main() { st = vec2(0.25); count = 2; block.tint = vec3(2);
                                 gl_Position = u_mvp * a_position; }]],
        fragment = [[in vec2 st; flat in int count; in Block { vec3 tint; }; uniform float gain; // = 1
                     void main() { gl_FragColor = vec4(tint * st.st.x * float(count) * gain, 1); }]]""",
}


def drawn(folder, drawing, shader="", samples=1):
    use = f"gfx.shader(gfx.new_shader {{ {shader} }})" if shader else ""
    write(folder, {"main.lua": f"""
        local function mesh(mode, points) gfx.draw(gfx.new_mesh({{ a_position = points }}, {{ mode = mode }})) end
        function draw() {use} {drawing} end"""})
    return np.asarray(render("main.lua", "--size", "64x64", "--samples", samples, cwd=folder), int)[..., :3]


def boxes(*edges):
    picture = np.zeros((64, 64, 3))
    for left, top, right, bottom in edges:
        picture[top:bottom, left:right] = 255
    return picture


@pytest.mark.parametrize("shader", SHADERS)
@pytest.mark.parametrize("size", [20, 600])
def test_a_point_centred_off_screen_shows_its_edge(shader, size, tmp_path):
    out = size // 2 - 4
    drawing = f"gfx.point_size({size}) gfx.point(-{out}, -{out}) mesh('points', {{ {{ 64 + {out}, 64 + {out} }} }})"
    assert (drawn(tmp_path, drawing, SHADERS[shader]) == boxes((0, 0, 4, 4), (60, 60, 64, 64))).all()


def test_a_shaders_own_point_size_off_screen_keeps_to_the_viewport(tmp_path):
    shader = "vertex = 'void main() { gl_Position = vec4(-1.25, 0, 0, 1); gl_PointSize = 20.0; }'"
    assert (drawn(tmp_path, "gfx.viewport(16, 16, 32, 32) gfx.point(0, 0)", shader) == boxes((16, 22, 22, 42))).all()


@pytest.mark.parametrize("size", [64, 512])
def test_point_coordinates_start_at_the_top_left(size, tmp_path):
    shader = "fragment = 'void main() { gl_FragColor = vec4(gl_PointCoord, 0, 1); }'"
    picture = drawn(tmp_path, f"gfx.point_size({size}) gfx.point({size // 2}, {size // 2})", shader)
    assert abs(picture[60, 20] - (255 * 20.5 / size, 255 * 60.5 / size, 0)).max() <= 1


@pytest.mark.parametrize("shader", SHADERS)
def test_a_wide_line_is_a_rectangle(shader, tmp_path):
    """OpenGL's own has slanted ends unless it is multisampled."""
    drawing = "gfx.cull('back') gfx.line_width(20) mesh('lines', { { 16, 16 }, { 48, 48 } })"
    y, x = np.mgrid[:64, :64] + 0.5
    across, along = abs(x - y) / 2 ** 0.5 - 10, abs(x + y - 64) / 2 ** 0.5 - 16 * 2 ** 0.5
    distance = np.maximum(across, along)
    picture = drawn(tmp_path, drawing, SHADERS[shader])[..., 0]
    assert (picture[distance < -0.1] == 255).all() and (picture[distance > 0.1] == 0).all()


# Each is what both stages declare (IO is `out` or `in`), the vertex stage's statements, and a float that is then 1.
VARYINGS = {
    "names": ("IO float corner, other, share, CORNERS, MAX_VERTICES, position;",
              "corner = other = share = CORNERS = MAX_VERTICES = 0.125; position = 0.375;",
              "corner + other + share + CORNERS + MAX_VERTICES + position"),
    "structs": ("const int K = 1, N = K + 1; struct In { float w[N]; }; struct S { In inner; vec2 v; }; IO S s;"
                "flat IO struct T { int n; } t;",
                "s.inner.w[1] = 0.25; s.v.y = 0.25; t.n = 2;", "(s.inner.w[1] + s.v.y) * float(t.n)"),
    "arrays": ("const int N = 3; IO float a[N], b; IO vec2[2] c; flat IO int d[2];",
               "a[2] = b = c[1].y = 0.125; d[1] = 5;", "a[2] + b + c[1].y + float(d[1]) / 8."),
    "a block": ("const int N = 2; struct S { float w; }; IO B { S s; float a[N]; flat int n; } b;",
                "b.s.w = b.a[1] = 0.25; b.n = 2;", "(b.s.w + b.a[1]) * float(b.n)"),
}


@pytest.mark.parametrize("name", VARYINGS)
def test_any_varying_passes_through_a_wide_line(name, tmp_path):
    """The line is wider than the driver's own can be."""
    declarations, statements, one = VARYINGS[name]
    shader = f"""vertex = [[{declarations.replace("IO", "out")}
                            void main() {{ {statements} gl_Position = u_mvp * a_position; }}]],
                 fragment = [[{declarations.replace("IO", "in")}
                              void main() {{ gl_FragColor = vec4(vec3({one}) * 0.6, 1); }}]]"""
    picture = drawn(tmp_path, "gfx.line_width(3000) mesh('lines', { { 8, -1490 }, { 56, -1490 } })", shader)
    assert (picture == boxes((8, 0, 56, 10)) * 153 / 255).all()


def test_an_array_varying_is_interpolated_where_a_line_is_cut(tmp_path):
    shader = """vertex = 'out float a[2]; void main() { a[1] = (8. - a_position.z) / 16.;'
                         .. 'gl_Position = u_mvp * a_position; }',
                fragment = 'in float a[2]; void main() { gl_FragColor = vec4(a[1], 1, 0, 1); }'"""
    picture = drawn(tmp_path, """gfx.perspective(math.pi / 2) gfx.line_width(12)
        mesh("lines", { { 0, -1, 8 }, { 0, -1, -8 } })""", shader)
    assert abs(picture[48, 32, 0] - 255 * (8 + 32 / (48.5 - 32)) / 16) <= 2


def test_wide_lines_follow_each_change_of_a_uniform(tmp_path):
    picture = drawn(tmp_path, """
        local s = gfx.new_shader { fragment = [[#version 330
          uniform float k[2]; uniform sampler2D a, b; uniform float fixed_blue = 0.2; out vec4 c;
          void main() { c = vec4(k[1], texture(a, vec2(0)).g - texture(b, vec2(0)).g, fixed_blue, 1); }]] }
        s:set("a", gfx.new_texture(1, 1, { pixels = { 1, 1, 1, 1 } }))
        s:set("b", gfx.new_texture(1, 1, { pixels = { 0, 0.2, 0, 1 } }))
        gfx.shader(s)
        for i, width in ipairs { 8, 1, 8, 8 } do
          if i ~= 3 then s:set("k", { 0, i / 5 }) end
          gfx.line_width(width) mesh("lines", { { 0, 12 * i + 0.5 }, { 64, 12 * i + 0.5 } })
        end""")
    assert picture[[12, 36, 48], 32].tolist() == [[51, 204, 51], [102, 204, 51], [204, 204, 51]]


@pytest.mark.parametrize("samples", [1, 4])
def test_a_line_may_be_wider_than_any_driver_allows(samples, tmp_path):
    drawing = "gfx.line_width(3000) mesh('line_strip', { { 8, -1490 }, { 30, -1490 }, { 56, -1490 } })"
    assert (drawn(tmp_path, drawing, samples=samples) == boxes((8, 0, 56, 10))).all()


def test_a_line_that_passes_behind_the_eye_keeps_its_width_and_colours(tmp_path):
    picture = drawn(tmp_path, """gfx.perspective(math.pi / 2) gfx.line_width(12)
        gfx.draw(gfx.new_mesh({ a_position = { { 0, -1, 8 }, { 0, -1, -8 } }, a_color = { { 0, 1, 0 }, { 1, 1, 0 } } },
                              { mode = "lines" }))""")
    assert (picture[..., 1] == boxes((26, 36, 38, 64))[..., 1]).all()
    depth = 32 / (48.5 - 32)
    assert abs(picture[48, 32, 0] - 255 * (8 + depth) / 16) <= 2


@pytest.mark.parametrize("cull, shows", [("off", True), ("back", True), ("front", False)])
def test_wide_wire_is_culled_with_its_triangle(cull, shows, tmp_path):
    picture = drawn(tmp_path, f"""gfx.cull("{cull}") gfx.outline(true) gfx.line_width(400)
        mesh("triangles", {{ {{ -190, -2000 }}, {{ -190, 2000 }}, {{ 4000, 0 }} }})""")
    assert (picture == boxes((0, 0, 10 * shows, 64))).all()
