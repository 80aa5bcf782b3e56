"""gfx.effect and shaders on the command line, in Luster's own dialect and through the shared pass runner."""

import pytest
from PIL import Image

from harness import near, render, run, write

SWAP = "void main() { gl_FragColor = texture2D(u_texture, v_uv).gbra; }"
GAIN = """uniform sampler2D scene; uniform float gain; // = 0.5
void main() { gl_FragColor = texture2D(scene, v_uv) * vec4(vec3(gain), 1.0); }"""
# Adds `rise` to what it held in the last frame.
COUNTER = """/*{"INPUTS": [{"NAME": "rise", "TYPE": "float", "DEFAULT": 0.1}],
"PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}]}*/
void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).r + rise, float(FRAMEINDEX) / 10.0, 0.0, 1.0); }"""
FILES = {"swap.frag": SWAP, "gain.frag": GAIN, "counter.fs": COUNTER}


@pytest.fixture
def sketch(live):
    def start(draw, top="", frames=1):
        session = live({"main.lua": f"{top}\nfunction draw()\n{draw}\nend", **FILES})
        session.step(frames)
        assert session.errors() == []
        return session
    return start


def pixel(session, x=8, y=8):
    return session.picture().getpixel((x, y))


def stored(session, texture):
    return [float(n) for n in session.eval(f"table.concat({{{texture}:get_pixel(1, 1)}}, ' ')").split()]


def test_effects_chain_upright_over_the_picture_and_leave_the_state_alone(sketch):
    session = sketch("""gfx.color(0.2, 0.4, 0.8); gfx.translate(4, 4); gfx.rect(0, 0, 8, 8)
        gfx.effect("swap.frag"); gfx.effect(gfx.load_shader("gain.frag")); gfx.rect(20, 0, 8, 8)""")
    assert near(pixel(session), (51, 102, 26))
    assert near(pixel(session, 8, 40), (0, 0, 0))
    assert near(pixel(session, 30, 10), (51, 102, 204))


def test_uniforms_hold_for_one_call_and_the_scissor_limits_it(sketch):
    session = sketch("""gfx.clear(0.8)
        gfx.scissor(0, 0, 32, 48); gfx.effect("gain.frag", {gain = 0.25})
        gfx.scissor(32, 0, 32, 48); gfx.effect("gain.frag")""")
    assert near(pixel(session), (51, 51, 51)) and near(pixel(session, 40), (102, 102, 102))


def test_an_input_that_the_sketch_sets_replaces_the_picture(sketch):
    session = sketch("gfx.clear(1); gfx.effect('gain.frag', {scene = t})",
                     "t = gfx.new_texture(1, 1, {pixels = {0.8, 0.4, 0, 1}})")
    assert near(pixel(session), (102, 51, 0))


def test_a_float_canvas_keeps_values_of_any_size(sketch):
    session = sketch("gfx.canvas(c); gfx.blend('none'); gfx.clear(3, -2, 0.5, 4); gfx.effect('gain.frag', {gain = 10})",
                     "c = gfx.new_canvas(4, 4, {format = 'rgba32f'})")
    assert stored(session, "c") == [30, -20, 5, 4]


@pytest.mark.parametrize("drawing", ["gfx.color(1, 1, 1, 0.5); gfx.rect(0, 0, 64, 48); gfx.effect('swap.frag')",
                                     "gfx.effect(half)"])
def test_half_white_through_an_effect_on_a_canvas_is_still_half_white(sketch, drawing):
    session = sketch(f"gfx.push(); gfx.canvas(c); {drawing}; gfx.pop(); gfx.image(c, 0, 0)",
                     "c = gfx.new_canvas(); half = gfx.new_shader{fragment = "
                     "'void main() { gl_FragColor = vec4(1.0, 1.0, 1.0, 0.5); }'}")
    assert near(pixel(session), (128, 128, 128))


INVERT = "void main() { vec4 c = texture2D(u_texture, v_uv); gl_FragColor = vec4(1.0 - c.rgb, c.a); }"


def filtered(sketch, fragment, drawing, options=""):
    """Draws on a clear canvas, filters it, and shows it over grey."""
    return sketch(f"gfx.clear(0.4); gfx.push(); gfx.canvas(c); {drawing}; gfx.effect(s); gfx.pop(); gfx.image(c, 0, 0)",
                  f"c = gfx.new_canvas(64, 48, {{{options}}}); s = gfx.new_shader{{fragment = '{fragment}'}}")


@pytest.mark.parametrize("options", ["", "samples = 4", "format = 'rgba16'"])
def test_a_filter_on_a_translucent_canvas_works_in_straight_alpha(sketch, options):
    session = filtered(sketch, INVERT, "gfx.color(1, 0.2, 0, 0.5); gfx.rect(0, 0, 16, 16)", options)
    assert near(pixel(session), (51, 153, 179)) and near(pixel(session, 30), (102, 102, 102))


def test_alpha_above_one_does_not_brighten_a_filters_colour(sketch):
    session = filtered(sketch, "void main() { gl_FragColor = 2.0 * texture2D(u_texture, v_uv); }", "gfx.clear(0.1)")
    assert near(pixel(session), (51, 51, 51))


@pytest.mark.parametrize("blend, shown", [("add", (102, 102, 153)), ("none", (102, 102, 102))])
def test_light_and_unblended_values_are_filtered_as_they_are_stored(sketch, blend, shown):
    alpha = int(blend == "add")
    session = filtered(sketch, SWAP, f"gfx.blend('{blend}'); gfx.color(0.2, 0, 0, {alpha}); gfx.rect(0, 0, 16, 16)")
    assert near(pixel(session), shown) and stored(session, "c") == pytest.approx([0, 0, 0.2, 0])


def test_a_filter_that_changes_nothing_gives_every_level_back(tmp_path):
    write(tmp_path, {"ramp.frag": "void main() { gl_FragColor = vec4(v_uv.xxx, v_uv.y); }",
                     "same.frag": "void main() { gl_FragColor = texture2D(u_texture, v_uv); }",
                     "main.lua": "function draw() gfx.effect('ramp.frag'); "
                                 "if app.frame > 0 then gfx.effect('same.frag') end end"})
    before, after = (render("main.lua", "--transparent", "--size", "256x256", "--frame", frame, cwd=tmp_path)
                     for frame in (0, 1))
    assert before.tobytes() == after.tobytes() and near(before.getpixel((128, 128)), (128, 128, 128, 127))


def test_each_use_of_a_feedback_effect_has_its_own_history(sketch):
    session = sketch("""gfx.canvas(c); if app.frame >= 2 then gfx.effect("counter.fs", {rise = 1}) end; gfx.canvas()
        gfx.scissor(0, 0, 32, 48); gfx.effect("counter.fs")
        gfx.scissor(32, 0, 32, 48); gfx.effect("counter.fs", {rise = 0.2})""",
                     "c = gfx.new_canvas(4, 4, {format = 'rgba32f'})", frames=4)
    assert near(pixel(session), (102, 77, 0)) and near(pixel(session, 40), (204, 77, 0))
    assert stored(session, "c") == pytest.approx([2, 0.1, 0, 1])


def test_a_new_canvas_does_not_inherit_the_history_of_a_released_one(sketch):
    session = sketch("""local c = gfx.new_canvas(4, 4, {format = 'rgba32f'})
        gfx.canvas(c); gfx.effect("counter.fs", {rise = 1}); gfx.canvas()
        most = math.max(most, (c:get_pixel(1, 1))); c:release()""", "most = 0", frames=40)
    assert float(session.eval("most")) == 1


def test_feedback_outlives_saves_of_the_sketch_and_the_shader_but_not_a_restart(sketch):
    session = sketch("gfx.effect('counter.fs')", frames=2)
    session.save("main.lua", "function draw() gfx.effect('counter.fs') end -- edited")
    session.step()
    session.save("counter.fs", COUNTER.replace("0.1}", "0.3}"))
    session.step()
    assert near(pixel(session), (153, 77, 0))
    session.command("restart")
    session.step()
    assert near(pixel(session), (77, 0, 0))


def test_a_resize_keeps_the_bottom_left_of_a_feedback_target(tmp_path):
    write(tmp_path, {**FILES, "main.lua": """app.window{width = 16, height = 16}
        function draw()
          if app.frame == 3 then app.window{width = 32, height = 32} end
          gfx.effect('counter.fs')
        end"""})
    picture = render("main.lua", "--frame", 3, cwd=tmp_path)
    assert near(picture.getpixel((4, 28))[:1], [102]) and near(picture.getpixel((4, 4))[:1], [26])


def test_a_misspelt_effect_or_uniform_gets_a_suggestion(sketch):
    session = sketch("gfx.effect('gain.frag', {gian = 1})")
    assert "main.lua:3: warning: the shader has no uniform 'gian' (did you mean 'gain'?)" in session.log
    assert "did you mean 'bloom'" in session.send("eval gfx.effect('blom')")["error"]


def test_a_shader_of_another_dialect_can_draw_a_shape(sketch):
    session = sketch("gfx.shader(s); gfx.image(t, 0, 0, 16, 16)",
                     """t = gfx.new_texture(1, 1, {pixels = {0.8, 0, 0, 1}})
        s = gfx.new_shader{fragment = [[void mainImage(out vec4 c, vec2 p) {
          c = vec4(texture(iChannel0, vec2(0.5)).r, iResolution.x / 320.0, 0, 1); }]]}""")
    assert near(pixel(session), (204, 51, 0)) and near(pixel(session, 30), (0, 0, 0))


TINT = "uniform vec4 tint; // = 0.2, 0.2, 0.2, 1\nvoid main() { gl_FragColor = tint; }"


@pytest.mark.parametrize("options, expected", [
    ([], (51, 51, 51, 255)),
    (["--set", "tint=0.4,0.6,0.8"], (102, 153, 204, 255)),
    (["--set", "tint=#336699"], (51, 102, 153, 255)),
    (["--set", "tint=0.4,0.6,0.8,0.5"], (102, 153, 204, 255)),
    (["--set", "tint=0.4,0.6,0.8,0.5", "--transparent"], (102, 153, 204, 128)),
])
def test_set_overrides_a_default_and_only_transparent_keeps_alpha(tmp_path, options, expected):
    write(tmp_path, {"Tint é.FRAG": TINT})
    assert near(render("Tint é.FRAG", "--size", "8x8", *options, cwd=tmp_path).getpixel((1, 1)), expected)


@pytest.mark.parametrize("setting, words", [("tnit=1", "did you mean 'tint'"), ("tint=1,2", "needs 4 numbers")])
def test_a_setting_that_does_not_fit_gets_a_warning(tmp_path, setting, words):
    write(tmp_path, {"tint.frag": TINT})
    assert words in run("render", "tint.frag", "--size", "8x8", "--set", setting, "-o", "o.png", cwd=tmp_path).stderr


def test_a_companion_image_is_upright_and_reloads(live, tmp_path):
    picture = Image.new("RGB", (64, 48))
    picture.paste((204, 102, 0), (0, 0, 16, 16))
    picture.save(tmp_path / "photo.png")
    session = live({"gain.frag": GAIN}, "photo.png")
    session.step()
    assert near(pixel(session), (102, 51, 0)) and near(pixel(session, 8, 40), (0, 0, 0))
    Image.new("RGB", (2, 2), (0, 0, 204)).save(tmp_path / "photo.png")
    session.step()
    assert near(pixel(session), (0, 0, 102))


def test_a_shader_that_is_broken_at_the_start_waits_for_the_save(live):
    session = live({"tint.frag": TINT.replace("= tint", "= tnit")})
    session.step(2)
    assert [(error["file"], error["line"]) for error in session.errors()] == [("tint.frag", 2)]
    session.save("tint.frag", TINT)
    session.step()
    assert session.errors() == [] and near(pixel(session), (51, 51, 51))


def test_a_model_is_framed_whatever_its_size(tmp_path):
    write(tmp_path, {"tint.frag": TINT, "far.obj": "v 900 0 0\nv 1100 0 0\nv 900 200 0\nf 1 2 3\n"})
    picture = render("tint.frag", "far.obj", "--size", "64x64", cwd=tmp_path)
    assert near(picture.getpixel((22, 42)), (51, 51, 51)) and near(picture.getpixel((42, 22)), (0, 0, 0))
    assert near(picture.getpixel((1, 62)), (0, 0, 0))
