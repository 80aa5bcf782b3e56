"""The control command `probe`. Every expected value is worked out by hand, for a 64x48 picture."""

import json

import pytest

from harness import near, png

pytestmark = pytest.mark.drawing

# Pixel 16, 12 from the top left has its centre at 16.5, 35.5 from the bottom left.
X, Y = 16.5, 35.5


def ask(session, place, x=16, y=12):
    return session.command(f"probe {place} {x} {y}")


def values(session, place, x=16, y=12):
    return [(entry["name"], pytest.approx(entry["value"], rel=1e-4, abs=1e-5))
            for entry in ask(session, place, x, y)["values"]]


def started(live, files, frames=1, *options):
    session = live(files, "--fps", 2, *options)
    session.step(frames)
    assert session.errors() == []
    return session


# In each, the line before the last has `d`, which is the time plus the pixel's place across the picture.
DIALECTS = {
    "toy.glsl": "void mainImage(out vec4 c, vec2 at) {\n float d = iTime + at.x / iResolution.x;\n"
                " c = vec4(d / 2.0); }",
    "viewer.frag": "uniform float u_time; uniform vec2 u_resolution; varying vec2 v_texcoord; void main() {\n"
                   " float d = u_time + v_texcoord.x;\n gl_FragColor = vec4(vec3(d / 2.0), 1); }",
    "sandbox.glsl": "uniform float time; uniform vec2 resolution; void main() {\n"
                    " float d = time + gl_FragCoord.x / resolution.x;\n gl_FragColor = vec4(vec3(d / 2.0), 1); }",
    "isf.fs": '/*{\n"INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 0.5}]\n}*/\nvoid main() {\n'
              " float d = TIME + isf_FragNormCoord.x;\n gl_FragColor = vec4(vec3(d * gain), 1); }",
    "wipe.glsl": "vec4 transition(vec2 uv) {\n float d = 2.0 * progress + uv.x;\n return vec4(vec3(d / 2.0), 1); }",
    "plain.frag": "out vec4 color; void main() {\n float d = u_time + v_uv.x;\n color = vec4(vec3(d / 2.0), 1); }",
}


@pytest.mark.parametrize("name", DIALECTS)
def test_each_dialect(live, name):
    session = started(live, {name: DIALECTS[name]}, 3)
    place, d = f"{name}:{DIALECTS[name].count(chr(10))}", 1 + X / 64
    assert values(session, place) == [("d", [d])]
    draw = ask(session, place)["draws"][0]
    assert draw["probed_output"] == draw["output"] and near(session.picture().getpixel((16, 12)), [d / 2 * 255] * 3, 1)


EVERYTHING = """#include "lib/twice.glsl"
struct Hit { float d; ivec2 cell; float unlisted[2]; };
#define BUMP(v) v += 0.25
const float HALF = 0.5; float lazy = iResolution.x + gl_FragCoord.x;
void swap(inout vec2 p, out bool done) { p = p.yx; done = true; }
void mainImage(out vec4 c, in vec2 at) {
  float sum, list[3];
  for (int i = 0; i < 4; i++) {
    if (i == 2) continue;
    sum += twice(float(i));
  }
  Hit hit; hit.d = HALF; Hit other = hit;
  mat2 m = mat2(1, 2, 3, 4); m[1].y *= 2.0;
  uint big = 4000000001u; int low = -2000000001; low--;
  bool done; swap(at, done);
  list[int(sum) % 3] = dFdx(at.y * at.y) + dFdy(at.x);
  if (sum > 100.0)
    sum = 0.0;
  for (float t = 1.0, s; t < 5.0; t *= 2.0) s = (sum = t) + 1.0;
  BUMP(sum);
  c = vec4(sum); }"""


def test_every_kind_of_statement(live):
    session = started(live, {"toy.glsl": EVERYTHING, "lib/twice.glsl": "float twice(float x)\n{\n  return 2.0 * x;\n}"})
    expected = {
        "toy.glsl:4": [("HALF", [0.5]), ("lazy", [64 + X])],
        "toy.glsl:5": [("p", [Y, X]), ("done", [1])],
        "toy.glsl:6": [("at", [X, Y])],
        "toy.glsl:8": [("i", [i]) for i in range(5)],
        "toy.glsl:9": [("if", [0]), ("if", [0]), ("if", [1]), ("if", [0])],
        "toy.glsl:10": [("sum", [0]), ("sum", [2]), ("sum", [8])],
        "lib/twice.glsl:1": [("x", [0]), ("x", [1]), ("x", [3])],
        "twice.glsl:3": [("return", [0]), ("return", [2]), ("return", [6])],
        "toy.glsl:12": [("hit.d", [0.5]), ("other.d", [0.5]), ("other.cell", [0, 0])],
        "toy.glsl:13": [("m", [1, 2, 3, 4]), ("m[1].y", [8])],
        "toy.glsl:15": [("at", [Y, X]), ("done", [1])],
        "toy.glsl:16": [("list[int(sum)%3]", [17.5 ** 2 - X ** 2 + 1])],
        "toy.glsl:18": [],
        "toy.glsl:19": [("sum", [1]), ("s", [2]), ("sum", [2]), ("s", [3]), ("sum", [4]), ("s", [5])],
        f"{session.folder}/lib/../toy.glsl:20": [("sum", [4.25])],
        "toy.glsl:21": [("c", [4.25] * 4)],
    }
    assert {place: values(session, place) for place in expected} == expected
    integers = [entry["value"] for entry in ask(session, "toy.glsl:14")["values"]]
    assert integers == [[4000000001], [-2000000001], [-2000000002]]
    assert ask(session, "toy.glsl:9")["draws"][0]["runs"] == 4


def test_numbers_that_json_lacks(live):
    session = started(live, {"a.frag": "uniform float zero;\nvoid main() { vec3 v = vec3(zero * 2.0, 1, -1) / zero;\n"
                                       "gl_FragColor = v.xyzz; }"})
    assert ask(session, "a.frag:2")["values"] == [{"name": "v", "value": ["nan", "inf", "-inf"]}]


def test_a_long_loop_is_cut_off_with_a_note(live):
    shader = "uniform int turns; // = 1024\nvoid main() { float a, b;\nfor (int i = 0; i < turns; i++)\n" \
             "{ a++; b -= 2.0; }\ngl_FragColor = vec4(a + b); }"
    session = started(live, {"a.frag": shader}, 1, "--size", "20x20")
    whole = [{"name": name, "value": [factor * turn]}
             for turn in range(1, 1025) for name, factor in (("a", 1), ("b", -2))]
    answer = ask(session, "a.frag:4")
    assert answer["values"] == whole and "note" not in answer
    session.command("set turns=5000")
    answer = ask(session, "a.frag:4")
    assert answer["values"] == whole and "ran 5000 times" in answer["note"] and "after 1024" in answer["note"]


def feedback_toy():
    def tab(name, kind, code, output):
        inputs = [{"id": "257", "ctype": "buffer", "channel": 0, "sampler": {"filter": "nearest"}}]
        return {"name": name, "type": kind, "code": code, "inputs": inputs, "outputs": [{"id": output, "channel": 0}]}
    start = "void mainImage(out vec4 c, vec2 at) {\n"
    return json.dumps({"renderpass": [
        tab("Image", "image", start + " c = texelFetch(iChannel0, ivec2(at), 0) / 100.0; }", "37"),
        tab("Buffer A", "buffer", start + " c = texelFetch(iChannel0, ivec2(at), 0) + 1.0; }", "257")]})


def test_feedback_is_read_as_it_was_and_never_disturbed(live):
    session = started(live, {"toy.json": feedback_toy()}, 40)
    before = session.picture()
    for _ in range(2):
        assert values(session, "toy.json:Buffer A:2") == [("c", [40] * 4)]
        assert values(session, "toy.json:2") == [("c", [0.4] * 4)]
    assert session.picture() == before and session.command("status")["frame"] == 40
    session.step(2)
    assert near(session.picture().getpixel((16, 12)), [0.42 * 255] * 3, 1)
    session.command("seek 7")
    assert values(session, "toy.json:Buffer A:2") == [("c", [7] * 4)]
    session.save("toy.json", feedback_toy().replace("+ 1.0", "+ 3.0"))
    assert values(session, "toy.json:Buffer A:2") == [("c", [9] * 4)]
    session.step()
    assert near(session.picture().getpixel((16, 12)), [0.1 * 255] * 3, 1)


PING_PONG = """local add = gfx.load_shader("add.frag")
local a, b = gfx.new_canvas(8, 6, {format = "r32f"}), gfx.new_canvas(8, 6, {format = "r32f"})
updates = 0
function update()
  updates = updates + 1
  io.open("log.txt", "a"):write("u"):close()
  print("update")
  gfx.canvas(b); gfx.effect(add, {last = a, mouse = (input.mouse())}); gfx.canvas()
  a, b = b, a
end
function draw() gfx.image(a, 0, 0, 64, 48) end"""
ADD = """uniform sampler2D last; uniform float mouse;
uniform float amount; // = 1
void main() { float total = texture(last, v_uv).r + amount + mouse;
  vec2 at = gl_FragCoord.xy;
  gl_FragColor = vec4(total); }"""


def test_a_sketch_s_own_passes_with_its_input_and_parameters(live):
    session = started(live, {"main.lua": PING_PONG, "add.frag": ADD}, 4)
    session.command("mouse 10 0")
    session.step()
    session.command("mouse 50 0")
    assert values(session, "add.frag:3") == [("total", [15])]
    assert values(session, "add.frag:4") == [("at", [2.5, 4.5])]
    names = [draw["name"] for draw in ask(session, "add.frag:3")["draws"]]
    assert names == ["add.frag on main.lua:2", "image on the screen"]
    session.command("set amount=3")
    assert values(session, "add.frag:3") == [("total", [17])]
    assert session.eval("updates") == "5"
    session.step()
    assert values(session, "add.frag:3") == [("total", [15 + 3 + 50])]
    session.command("seek 5")
    assert values(session, "add.frag:3") == [("total", [15])]
    assert (session.folder / "log.txt").read_text() == "u" * 6 and session.log == "update\n" * 6


def test_with_no_history_it_says_what_is_missing(live):
    session = started(live, {"main.lua": PING_PONG, "add.frag": ADD}, 4, "--history", 0)
    assert "need the history" in session.send("probe add.frag:3 1 1")["error"]


SCENE = """local shader = gfx.new_shader{fragment = [[
uniform float id;
void main() {
  float z = v_position.z;
  if (id == 3.0) discard;
  vec2 seen = vec2(id, gl_FrontFacing);
  gl_FragColor = vec4(z, id / 8.0, 0, 1);
}]]}
function draw()
  gfx.ortho(-1, 1, -1, 1, -9, 9); gfx.depth("less"); gfx.shader(shader)
  for id, z in ipairs{0, -3, 3} do
    gfx.push(); gfx.translate(0, 0, z); shader:set("id", id); gfx.cube(1.5); gfx.pop()
  end
end"""


def test_the_nearest_fragment_of_each_draw_in_a_scene(live):
    session = started(live, SCENE)
    answer = ask(session, "main.lua:4")
    assert [draw["outcome"] for draw in answer["draws"]] == ["drawn", "hidden", "discarded"]
    assert values(session, "main.lua:4") == [("z", [0.75]), ("z", [3.75])]
    assert values(session, "main.lua:6") == [("seen", [1, 1])]
    assert ask(session, "main.lua:4", 1, 1) == {"ok": True, "values": [], "draws": []}


def test_every_kind_of_input_arrives_exactly(live):
    declarations = ("struct S { float a; vec2 b[2]; }; @ S s; flat @ uint seed; @ mat2 m; @ float unread;"
                    "@ Named { flat int n; vec3 v; } named; @ Bare { float bare; };")
    session = started(live, {
        "main.lua": """local shader = gfx.load_shader("a.vert", "a.frag")
        function draw() gfx.shader(shader); gfx.rect(0, 0, 64, 48) end""",
        "a.vert": declarations.replace("@", "out") + """void main() { gl_Position = u_mvp * a_position;
          s.a = a_position.x; s.b[1] = vec2(1, 2); seed = 3999999999u; m = mat2(3, 4, 5, 6); named.n = -7;
          named.v = vec3(8); bare = a_position.y; }""",
        "a.frag": "layout(origin_upper_left) in vec4 gl_FragCoord;" + declarations.replace("@", "in") + """void main() {
          vec4 a = vec4(s.a, s.b[1].y, m[1][0], named.n), b = vec4(named.v.z, bare, seed % 1000u, gl_FragCoord.y);
          gl_FragColor = a + b; }"""})
    assert values(session, "a.frag:2") == [("a", [X, 2, 5, -7]), ("b", [8, 12.5, 999, 12.5])]


def test_a_line_that_the_colour_does_not_depend_on_still_has_its_inputs(live):
    session = started(live, {
        "main.lua": """local shader = gfx.load_shader("a.frag")
        shader:set("given", 7); shader:set("used", gfx.load_texture("red.png"))
        local cube = gfx.new_volume(1, 1, 1, {format = "r32f"}); cube:set_pixels{5}; shader:set("spare", cube)
        function draw() gfx.shader(shader); gfx.color(0, 1, 0.5); gfx.rect(0, 0, 64, 48) end""",
        "red.png": png([[[255, 0, 0]]]),
        "a.frag": """uniform sampler3D spare; uniform sampler2D used; uniform float given;
          uniform float fixed_value = 3.0;
          void main() { vec4 a = vec4(given, u_resolution.x, fixed_value, texture(spare, vec3(0)).r);
          vec4 b = vec4(v_uv.x, v_color.gb, texture(used, vec2(0)).r);
          gl_FragColor = texture(used, vec2(0)); }"""})
    assert values(session, "a.frag:3") == [("a", [7, 64, 3, 5])]
    assert ask(session, "a.frag:4")["values"][0]["value"] == pytest.approx([X / 64, 1, 0.5, 1], abs=0.003)


def test_a_look_up_has_the_mipmap_level_of_the_real_one(live):
    session = started(live, {
        "main.lua": """local shader = gfx.load_shader("a.frag")
        shader:set("u_texture", gfx.load_texture("stripes.png", {mipmaps = true, wrap = "repeat"}))
        function draw() gfx.effect(shader) end""", "stripes.png": png([[[255] * 3, [0] * 3]] * 2),
        "a.frag": "void main() { gl_FragColor = texture(u_texture, floor(gl_FragCoord.xy) * 4.0 + 0.25); }"})
    for x, y in ((16, 12), (17, 13)):
        assert ask(session, "a.frag:1", x, y)["values"][0]["value"][0] == pytest.approx(0.5, abs=0.01)


def test_a_shader_that_writes_storage_is_not_run_twice(live):
    session = started(live, """counter = gfx.new_buffer("uint", 1)
        if not gfx.supports("compute") then return end
        local shader = gfx.new_shader{fragment = [[#version 430
          buffer Count { uint count; }; void main() { count += 1u; gl_FragColor = vec4(1); }]]}
        shader:set("Count", counter)
        function draw() gfx.effect(shader) end""")
    if session.eval("draw") == "nil":
        pytest.skip("the driver has no storage blocks")
    before = session.eval("counter:get()[1]")
    assert "writes to an image or a storage block" in session.send("probe main.lua:4 1 1")["error"]
    assert session.eval("counter:get()[1]") == before


@pytest.mark.parametrize("command, cause", [
    ("probe a.frag 1 1", "probe needs FILE:LINE X Y"), ("probe a.frag:2 1", "probe needs FILE:LINE X Y"),
    ("probe a.frag:2 -1 1", "probe needs FILE:LINE X Y"), ("probe a.frag:2 64 1", "outside the 64x48 picture"),
    ("probe b.frag:2 1 1", "b.frag: no fragment shader of frame 0 holds this file"),
    ("probe a.frag:1 1 1", "a.frag:1: this line has no statement")])
def test_a_bad_question_says_why(live, command, cause):
    session = started(live, {"a.frag": "// White.\nvoid main() { gl_FragColor = vec4(1); }"})
    assert cause in session.send(command)["error"]


def test_a_discard_ends_the_loop_that_counts_on_it(live):
    session = started(live, {"a.frag": """void main() { float t = 0.0;
      for (;;) { t += 1.0; if (t > 2.0) discard; }
      while (t > 0.0) t++;
      gl_FragColor = vec4(t); }"""})
    assert values(session, "a.frag:2") == [("t", [1]), ("t", [2]), ("t", [3])]
    assert [draw["outcome"] for draw in ask(session, "a.frag:3")["draws"]] == ["discarded"]


def test_a_call_after_a_case_label_has_its_results(live):
    session = started(live, {"a.frag": """float half_of(out float x) { x = 0.5; return x; }
      void main() { float a, b; switch (int(gl_FragCoord.x)) {
        case 16: half_of(a); break; default: a > 1.0 ? a : half_of(b); }
      gl_FragColor = vec4(a); }"""})
    assert values(session, "a.frag:3") == [("a", [0.5])]


LAYERS = """local shader = gfx.new_shader{fragment = "void main() { float z = v_position.z; gl_FragColor = vec4(z); }"}
local corners = {}
for _, z in ipairs{0.5, 0.75, -0.5} do
  table.move({{-1, -1, z}, {3, -1, z}, {-1, 3, z}}, 1, 3, #corners + 1, corners)
end
local layers = gfx.new_mesh{a_position = corners}
function draw()
  gfx.ortho(-1, 1, -1, 1, -1, 1); gfx.depth("always"); gfx.rect(-1, -1, 2, 2)
  %s; gfx.shader(shader); gfx.draw(layers)
end"""


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("state, z", [
    ("gfx.depth('less', {write = false})", 0.75), ("gfx.depth('greater')", -0.5), ("gfx.depth()", -0.5),
    ("gfx.depth(); gfx.stencil{test = 'equal', pass = 'incr'}", 0.5)])
def test_the_fragment_that_the_tests_let_through(live, state, z, samples):
    assert values(started(live, LAYERS % state, 1, "--samples", samples), "main.lua:1")[::2] == [("z", [z])]


@pytest.mark.parametrize("mode, corners", [("lines", "{0, 0}, {48, 48}"), ("points", "{-4, 12}")])
def test_wide_lines_and_points(live, mode, corners):
    session = started(live, f"""local shader = gfx.new_shader{{fragment =
          "void main() {{ float x = gl_FragCoord.x; gl_FragColor = vec4(x); }}"}}
        local mesh = gfx.new_mesh({{a_position = {{{corners}}}}}, {{mode = "{mode}"}})
        function draw() gfx.shader(shader); gfx.line_width(20); gfx.point_size(400); gfx.draw(mesh) end""")
    assert values(session, "main.lua:2", 20, 10)[::2] == [("x", [20.5])]


def test_elements_and_blocks_that_only_the_probe_reads(live):
    session = started(live, """local shader = gfx.new_shader{fragment = [[
          uniform float w[4]; layout(packed) uniform Spare { float s; };
          void main() { vec2 d = vec2(w[3], s); gl_FragColor = vec4(w[0]); }]]}
        shader:set("w", {1, 2, 3, 4}); shader:set("s", 0.25)
        function draw() gfx.effect(shader) end""")
    assert values(session, "main.lua:3")[0] == ("d", [4, 0.25])


def test_a_save_that_draws_without_end_is_undone_under_the_probe_too(live):
    main = """local shader = gfx.new_shader{fragment = "void main() { gl_FragColor = vec4(1); }"}
        function draw() repeat gfx.effect(shader) until true end"""
    session = started(live, main, 1, "--timeout", 0.1, "--size", "20x20")
    session.save("main.lua", main.replace("true", "false"))
    answer = ask(session, "main.lua:1")
    assert len(answer["draws"]) == 1 and "note" not in answer


def test_shapes_that_would_be_batched_are_listed_apart(live):
    session = started(live, """local shader = gfx.new_shader{fragment = [[void main() { gl_FragColor = v_color;
          gl_FragDepth = 0.25;
          switch (int(gl_FragCoord.x)) { default: break; } }]]}
        function draw()
          gfx.shader(shader); gfx.stencil{test = "equal", pass = "incr"}
          gfx.color(1, 0, 0); gfx.rect(0, 0, 64, 48); gfx.color(0, 1, 0); gfx.rect(0, 0, 64, 48)
        end""")
    draws = [(draw["outcome"], draw["output"]) for draw in ask(session, "main.lua:1")["draws"]]
    assert draws == [("drawn", [1, 0, 0, 1]), ("hidden", [0, 1, 0, 1])]
    assert values(session, "main.lua:2") + values(session, "main.lua:3") == [("gl_FragDepth", [0.25]), ("switch", [16])]


def test_after_a_broken_save_it_says_whose_lines_these_are(live):
    session = started(live, {"a.frag": "void main() { gl_FragColor = vec4(1); }"})
    session.save("a.frag", "\nvoid main() { gl_FragColor = vec4(one); }")
    session.step()
    assert "last good version" in ask(session, "a.frag:1")["note"]


def test_a_shader_that_is_huge_once_inlined_is_refused(live):
    calls = "".join(f"void f{i + 1}() {{ f{i}(); f{i}(); }}\n" for i in range(11))  # 2,048 copies of f0
    shader = "float x; void f0() { x += 1.0; }\n" + calls + "void main() { f11(); gl_FragColor = vec4(x); }"
    assert "over 4,000 statements" in started(live, {"a.frag": shader}).send("probe a.frag:1 1 1")["error"]
    assert len(values(started(live, {"a.frag": shader.replace("f11(); gl", "f3(); gl")}), "a.frag:1")) == 8


@pytest.mark.parametrize(("drawing", "expected"), [
    ("gfx.clip(function() gfx.circle(16, 12, 9) end) gfx.rect(0, 0, 64, 48)", 0.25),
    ("gfx.gradient{ from = {0, 0}, to = {64, 0}, colors = {'#f00', '#00f'} } gfx.rect(0, 0, 64, 48)", 0.25),
    ("gfx.draw(p)", 0.75)])
def test_a_shader_under_a_clip_or_a_gradient_or_on_particles(live, drawing, expected):
    session = started(live, {"main.lua": f"""local s = gfx.new_shader{{ fragment = [[uniform float k; void main() {{
        float a = v_age + k;
        gl_FragColor = vec4(a, 1, 1, 1); }}]] }}
        local p = gfx.new_particles{{ position = {{16, 12}}, size = 9, speed = 0, life = 4, step = ";" }}
        p:emit(1) p:update(2) s:set("k", 0.25)
        function draw() gfx.shader(s) {drawing} end"""})
    assert values(session, "main.lua:2") == [("a", [expected])]
