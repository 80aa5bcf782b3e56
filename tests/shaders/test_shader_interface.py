"""A fragment shader's ends: outputs with no alpha are opaque, and every input that it reads must be written."""

import pytest

from harness import supports, near, open_picture, render, run, write

pytestmark = pytest.mark.drawing

NARROW = [
    ("out vec3 c; void main() { c = vec3(.2, .4, .6); }", (51, 102, 153)),
    ("out vec2 c; void main() { c = vec2(.2, .4); if (v_uv.x > -1.) return; c *= 0.; }", (51, 102, 0)),
    ("layout(location = 0) out highp float c; void main() { c += .2; }", (51, 0, 0)),
    ("#define OUT(name) out vec3 name;\nOUT(filter) void main() { filter.gb = vec2(.4, .6); }", (0, 102, 153)),
    ('#include "output.glsl"\nvoid main() { set(c); }', (51, 51, 51)),
    ("out vec3 c[1]; void main() { c[0] = vec3(.6); }", (153, 153, 153)),
    ("#ifdef GL_NO_such_extension\nout vec2 d;\n#else\nout vec3 c;\n#endif\nvoid main() { c.r = .4; }", (102, 0, 0)),
]


def test_an_output_with_no_alpha_is_opaque(tmp_path):
    """Each shader has a column. The rows are the screen, canvases under three blend modes, and an effect."""
    write(tmp_path, {f"{i}.frag": text for i, (text, _) in enumerate(NARROW)})
    write(tmp_path, {"output.glsl": "out vec3 c; void set(out vec3 v) { v = vec3(.2); }", "main.lua": f"""
        local function through_canvas(x, y, paint)
          local canvas = gfx.new_canvas(4, 4)
          gfx.push() gfx.canvas(canvas) paint() gfx.pop()
          gfx.image(canvas, x, y)
        end
        function draw()
          gfx.clear(1, 1, 1)
          for i = 0, {len(NARROW) - 1} do
            local shader = gfx.load_shader(i .. ".frag")
            gfx.shader(shader) gfx.rect(4 * i, 0, 4, 4) gfx.shader()
            for row, mode in ipairs {{ "alpha", "premultiplied", "none" }} do
              through_canvas(4 * i, 4 * row, function() gfx.blend(mode) gfx.shader(shader) gfx.rect(0, 0, 4, 4) end)
            end
            through_canvas(4 * i, 16, function() gfx.effect(shader) end)
          end
        end"""})
    picture = render("main.lua", "--size", f"{4 * len(NARROW)}x20", cwd=tmp_path)
    for i, (text, expected) in enumerate(NARROW):
        assert all(near(picture.getpixel((4 * i + 2, 4 * row + 2)), expected) for row in range(5)), text


def test_a_lone_shader_with_no_alpha_is_opaque(tmp_path):
    write(tmp_path, {"a.frag": NARROW[1][0]})
    assert near(render("a.frag", "--size", "4x4", cwd=tmp_path).getpixel((2, 2)), (51, 102, 0, 255))


@pytest.mark.parametrize("outputs", [
    "layout(location = 2) out float c; layout(location = 0) out vec3 a; layout(location = 1) out vec2 b;",
    "out vec3 all[3];\n#define a all[0]\n#define b all[1].xy\n#define c all[2].x\n",
])
def test_each_of_several_outputs_is_opaque(tmp_path, outputs):
    write(tmp_path, {"a.frag": outputs + "void main() { a = vec3(1); b = vec2(1); c = 1.; }", "main.lua": """
        local canvases = { gfx.new_canvas(1, 1), gfx.new_canvas(1, 1), gfx.new_canvas(1, 1) }
        gfx.canvas(table.unpack(canvases)) gfx.shader(gfx.load_shader("a.frag")) gfx.rect(0, 0, 1, 1) gfx.canvas()
        for _, canvas in ipairs(canvases) do print(("%d%d%d%d"):format(canvas:get_pixel(0, 0))) end"""})
    assert run("render", "main.lua", "-o", "out.png", cwd=tmp_path).stdout.split() == ["1111", "1101", "1001"]


def vertex(declarations, statements):
    return f"{declarations}\nvoid main() {{ {statements} gl_Position = u_mvp * a_position; }}"


def fragment(declarations, value):
    return f"out vec4 c;\n{declarations}\nvoid main() {{\nc = vec4({value}, .6, 1); }}"


def render_pair(folder, fragment_text, vertex_text, status):
    write(folder, {"a.frag": fragment_text, "a.vert": vertex_text or ""})
    files = ["a.frag", "a.vert"] if vertex_text else ["a.frag"]
    return run("render", *files, "--size", "4x4", "-o", "out.png", cwd=folder, status=status).stderr


READS_UV = fragment("in vec2 uv;", "uv")
BLOCK = "Data { vec2 uv, other; } data;"


@pytest.mark.parametrize("fragment_text, vertex_text, line, words", [
    (fragment("in vec2 TexCoords;", "TexCoords"), None, 2,
     "'TexCoords', which the built-in vertex shader does not write; it writes vec2 v_uv, vec4 v_color, "
     "vec3 v_normal, vec3 v_position\n"),
    (fragment("varying vec2 v_UV; vec2 get() { return v_UV; }", "get()"), None, 2, "(did you mean 'v_uv'?)"),
    (fragment("#define IN(name) in vec2 name;\nIN(uv)", "uv"), None, 3, "'uv'"),
    (READS_UV, vertex("out vec2 st;", "st = a_uv;"), 2, "the vertex shader does not write; it writes vec2 st"),
    (READS_UV, vertex("out vec2 uv, st;", "st = max(uv, a_uv);"), 2, "declares but never writes; it writes vec2 st"),
    (READS_UV, vertex("out vec2 uv;", "vec2 uv = a_uv; uv.x = 1.;"), 2, "declares but never writes"),
    (READS_UV, vertex("out vec2 uv; void unused() { uv = a_uv; }", ""), 2, "it writes no outputs"),
    (READS_UV, vertex("out vec3 uv;", "uv = a_normal;"), 2, "'uv' as vec2, but the vertex shader has it as vec3"),
    (fragment("in vec3 v_uv;", "v_uv.xy"), None, 2, "'v_uv' as vec3, but the built-in vertex shader has it as vec2"),
    (fragment("", "v_uv"), vertex("", "v_color = a_color;"), 4, "'v_uv', which the vertex shader does not write"),
    (fragment("in " + BLOCK, "data.uv"), vertex("out " + BLOCK, "data.other = a_uv;"), 2, "'uv', which"),
], ids=range(11))
def test_an_input_that_is_not_written_is_an_error(tmp_path, fragment_text, vertex_text, line, words):
    log = render_pair(tmp_path, fragment_text, vertex_text, 1)
    assert log.startswith(f"a.frag:{line}: error: the fragment shader reads the input ") and words in log, log


@pytest.mark.parametrize("fragment_text, vertex_text", [
    (fragment("in vec2 uv; vec2 unused() { return uv; } vec2 same(vec2 uv) { return uv; }", "same(vec2(.2, .4))"),
     None),
    (READS_UV, vertex("out vec2 uv; void set(out vec2 v); void go() { set(uv); }\n"
                      "void set(out vec2 v) { v = vec2(.2, .4); }", "go();")),
    (READS_UV, vertex("out vec2 uv;\n#ifndef GL_NO_such_extension\n#define SET uv.xy += vec2(.2, .4);\n#endif", "SET")),
    (fragment("in " + BLOCK, "data.uv"), vertex("out Data { vec2 uv, other; };", "uv = vec2(.2, .4);")),
    ("#version 410\n" + fragment("layout(location = 1) in vec2 uv;", "uv"),
     "#version 410\n" + vertex("layout(location = 1) out vec2 st;", "st = vec2(.2, .4);")),
], ids=range(5))
def test_inputs_that_are_written_or_never_read_work(tmp_path, fragment_text, vertex_text):
    if fragment_text.startswith("#version 4") and not supports("compute"):
        pytest.skip("the driver is older than OpenGL 4.3")
    assert render_pair(tmp_path, fragment_text, vertex_text, 0) == ""
    assert near(open_picture(tmp_path / "out.png").getpixel((2, 2)), (51, 102, 153))


def test_the_built_in_fragment_shader_reads_only_what_is_written(tmp_path):
    write(tmp_path, {"main.lua": f"""
        local shader = gfx.new_shader {{ vertex = [[{vertex("out vec4 v_color;", "")}]] }}
        function draw() gfx.shader(shader) gfx.color(.2, .4, .6) gfx.rect(0, 0, 4, 4) end"""})
    assert near(render("main.lua", "--size", "4x4", cwd=tmp_path).getpixel((2, 2)), (51, 102, 153))
