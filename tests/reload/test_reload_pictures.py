"""What saves and resizes do to particles, paintings, baked canvases, stills and NaN."""

import numpy
import pytest

from edits import run_edits, side
from harness import near, png

RED, GREEN, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 0)


def shows(session, color, at=(5, 5)):
    return near(session.picture().getpixel(at), color)


def test_particles_outlive_an_edit_of_their_options(live):
    session = run_edits(live, """
        p = gfx.new_particles{count = 50, rate = 1, life = 99, speed = 0, size = 20, colors = "<<#f00|#0f0>>"}
        function update(dt)
          if app.frame == 0 then p:set{position = {40, 30}} end
          p:update(dt)
        end
        function draw() gfx.draw(p) end""")
    assert session.eval("p:count()") == "6" and "started over" not in session.log
    assert shows(session, GREEN, (40, 30)) and shows(session, BLACK, (1, 1))


def test_particles_start_over_when_the_top_level_emits_differently(live):
    session = run_edits(live, "p = gfx.new_particles{life = 99} p:emit(<<5|8>>) function update(dt) p:update(dt) end")
    assert session.eval("p:count()") == "8" and "started over: p" in session.log


def resize(session, width, height):
    session.eval(f"app.window{{width = {width}, height = {height}}}")
    session.step()


PAINTINGS = {
    "screen": """gfx.clear("#00f") gfx.circle(app.width / 2, 0, 1)
        function draw() if app.frame == 1 then gfx.clear("#f00") end end""",
    **{name: f"""c = gfx.new_canvas({size})
        gfx.canvas(c) gfx.clear("#00f") gfx.circle(app.width / 2, 0, 1) gfx.canvas()
        function draw()
          if app.frame == 1 then gfx.canvas(c) gfx.clear("#f00") gfx.canvas() end
          gfx.clear("#000") gfx.image(c, 0, 0)
        end""" for name, size in (("follower", ""), ("sized", "app.width, app.height"))},
    "feedback": "function draw() gfx.effect('keep.glsl') end",
}
KEEP = """#iChannel0 "self"
void mainImage(out vec4 c, vec2 p) { c = iFrame == 1 ? vec4(1, 0, 0, 1) : texelFetch(iChannel0, ivec2(p), 0); }"""


@pytest.mark.parametrize("name", PAINTINGS)
def test_a_painting_outlives_shrinking_and_a_comment(resizable, name):
    main = "app.window{width = %d, height = %d, clear = false}\n" + PAINTINGS[name]
    session = resizable(main % (60, 40), **{"keep.glsl": KEEP})
    session.step(3)
    for size in (20, 50), (30, 10):
        resize(session, *size)
    session.save("main.lua", main % (30, 10) + "-- a comment")
    session.step()
    session.save("main.lua", main % (60, 40))
    session.step(2)
    assert all(shows(session, RED, at) for at in ((5, 5), (58, 5), (5, 38), (58, 38)))
    assert "over" not in session.log


def test_a_cleared_canvas_forgets_what_was_cropped(resizable):
    session = resizable("app.window{width = 60, height = 40} c = gfx.new_canvas()")
    session.eval("gfx.canvas(c) gfx.clear('#f00')")
    resize(session, 20, 20)
    session.eval("gfx.canvas(c) gfx.clear('#0f0')")
    resize(session, 60, 40)
    assert session.eval("c:get_pixel(50, 30)") == "0.0"


def test_a_comment_leaves_the_samples_of_the_screen_alone(live):
    main = """app.window{clear = false} gfx.clear("#00f")
        function draw() gfx.color(app.frame % 2, 1, 0) gfx.rotate(app.frame / 100) gfx.rect(9, 9, 30, 20) end"""
    session = live(main)
    session.step(8)
    undisturbed = numpy.asarray(session.picture())
    session.command("restart")
    session.step(4)
    session.save("main.lua", main + " -- a comment")
    session.step(4)
    assert numpy.array_equal(numpy.asarray(session.picture()), undisturbed)


PLAIN = "void main() { gl_FragColor = vec4(%s, 1); }"
SQUARE = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 99 0 0\nv 0 99 0\nf 1 2 3\n"
BAKES = {
    "shader": ("gfx.effect('a.frag')", "a.frag", PLAIN % "1, 0, 0", PLAIN % "0, 1, 0"),
    "include": ("gfx.effect('b.frag')", "a.glsl", "#define C 1, 0, 0", "#define C 0, 1, 0"),
    "image": ("gfx.image(gfx.load_texture('a.png'), 0, 0)", "a.png", png("red"), png("lime")),
    "pixel": ("gfx.clear(gfx.load_texture('a.png'):get_pixel(0, 0))", "a.png", png("red"), png("lime")),
    "material": ("gfx.light(false) gfx.draw(gfx.load_model('a.obj'))", "a.mtl", "newmtl m\nKd 1 0 0\n",
                 "newmtl m\nKd 0 1 0\n"),
}


@pytest.mark.parametrize("name", BAKES)
def test_a_baked_canvas_is_painted_again(live, name):
    code, saved, before, after = BAKES[name]
    main = f"c = gfx.new_canvas(16, 16) gfx.canvas(c) {code} gfx.canvas() function draw() gfx.image(c, 0, 0) end"
    session = live({"main.lua": main, saved: before, "a.obj": SQUARE, "b.frag": '#include "a.glsl"\n' + PLAIN % "C"})
    session.step(2)
    assert shows(session, RED)
    session.save(saved, after)
    session.step()
    assert shows(session, GREEN) and "started over: c" in session.log
    session.eval("gfx.canvas(c) gfx.clear('#00f')")
    session.save("main.lua", main + " -- a comment")
    session.step()
    assert shows(session, (0, 0, 255))


SQUARE_AT = "gfx.color('<<#f00|#0f0>>') gfx.rect(<<0|30>>, 0, 10, 10)"


@pytest.mark.parametrize("drawing", [SQUARE_AT, "function draw() if app.frame == 0 then %s end end" % SQUARE_AT,
                                     "function draw() if not done then done = true %s end end" % SQUARE_AT])
def test_a_sketch_that_draws_once_shows_an_edit(live, drawing):
    session = run_edits(live, "app.window{clear = false} n = 0 function update() n = n + 1 end " + drawing)
    assert shows(session, BLACK) and shows(session, GREEN, (35, 5)) and session.eval("n") == "6"


def test_a_still_follows_its_shader_and_reports_a_fault_in_its_first_frame(live):
    main = "app.window{clear = false} function draw() if app.frame == 0 then gfx.effect('a.frag') %s end end"
    session = live({"main.lua": main % "", "a.frag": PLAIN % "1, 0, 0"})
    session.step(3)
    session.save("a.frag", PLAIN % "0, 1, 0")
    session.step()
    assert shows(session, GREEN)
    session.save("main.lua", main % "error('no good')")
    session.step()
    assert "no good" in str(session.errors()) and shows(session, GREEN)


def test_a_painting_is_not_a_still(live):
    session = run_edits(live, """app.window{clear = false}
        function draw()
          if app.frame == 0 then gfx.clear("<<#000|#00f>>") end
          if app.frame == 2 then gfx.color("#f00") gfx.rect(0, 0, 10, 10) end
        end""")
    assert shows(session, RED)


def test_an_edit_of_a_shaders_first_frame_reaches_what_was_not_painted(live):
    shader = """#iChannel0 "self"
        void mainImage(out vec4 c, vec2 p) {
          c = iFrame == 0 ? vec4(<<0, 0, 1|0, 1, 0>>, 1) : texelFetch(iChannel0, ivec2(p), 0);
          if (iFrame == 2 && p.x < 10.0) c = vec4(1, 0, 0, 1);
        }"""
    session = live({"a.glsl": side(shader, 0)})
    session.step(4)
    session.save("a.glsl", side(shader, 1))
    session.step()
    assert shows(session, RED) and shows(session, GREEN, (30, 5))


COUNTER = """#iChannel0 "self"
void mainImage(out vec4 c, vec2 p) { c = vec4(texelFetch(iChannel0, ivec2(p), 0).r + %s / 255.0, 0, 0, 1); }"""


def test_mending_a_lone_shader_brings_back_its_last_good_feedback(live):
    session = live({"a.glsl": COUNTER % "1.0"})
    session.step(40)
    for step in "sqrt(-p.x)", "1.0":
        session.save("a.glsl", COUNTER % step)
        session.step(5)
    # The last good checkpoint is at most half a second before the mistake.
    assert 40 - 30 + 5 <= session.picture().getpixel((5, 5))[0] <= 40 + 5
    assert "no longer NaN: a.glsl" in session.log


def test_mending_a_sketch_brings_back_its_canvas_buffer_and_uniform(live):
    session = run_edits(live, """
        c, b = gfx.new_canvas(2, 1, {format = "r32f"}), gfx.new_buffer("float", 2)
        s = gfx.new_shader{fragment = "uniform float k; void main() { gl_FragColor = vec4(k, 0, 0, 1); }"}
        function draw()
          if app.frame == 1 then c:set_pixels{1, 2} b:set{1, 2} s:set("k", 1) end
          <<|if app.frame == 4 then c:set_pixels{0 / 0, 7} b:set{0 / 0, 7} s:set("k", 0 / 0) end|>>
          gfx.effect(s)
        end""", saves=2)
    assert session.eval("c:get_pixel(0, 0) .. ' ' .. c:get_pixel(1, 0)") == "1.0 7.0"
    assert session.eval("table.concat(b:get(), ' ')") == "1.0 7.0" and shows(session, RED)
    assert all(name in session.log for name in ("main.lua:2", "a buffer of 2 items", "uniform k"))


def test_a_nan_with_no_past_starts_over(live):
    session = live({"a.glsl": COUNTER % "sqrt(-p.x)"}, "--history", 0)
    session.step(3)
    session.save("a.glsl", COUNTER % "9.0")
    session.step(5)
    # The first frame is drawn again, and then five more.
    assert shows(session, (6 * 9, 0, 0)) and "started over from NaN: a.glsl" in session.log
