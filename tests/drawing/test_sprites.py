"""Sprites are clean at any scale, offset, filter and number of samples."""

import numpy as np
import pytest

from harness import png, render, write

CLEAR, WHITE, RED, GREEN = (0, 0, 0, 0), (255, 255, 255, 255), (255, 0, 0, 255), (0, 255, 0, 255)


def framed(inside, outside, side, margin):
    pixels = np.full((side + 2 * margin, side + 2 * margin, 4), outside)
    pixels[margin:-margin, margin:-margin] = inside
    return png(pixels)


def drawn(folder, sprite, drawing, *options, setup=""):
    write(folder, {"sprite.png": sprite, "main.lua": f"{setup}\nfunction draw() {drawing} end"})
    return np.asarray(render("main.lua", "--size", "64x64", *options, cwd=folder), int)[..., :3]


DRAWINGS = {
    "enlarged": "gfx.image(t, 0.3, 0.6, 60, 60)",
    "shrunk": "gfx.image(t, 3.3, 3.6, 5, 5)",
    "a square": "gfx.image(t, 3.5, 3.5, 24, 24)",
    "a part": "gfx.image(t, 0, 0, 64, 64, 2, 2, 9, 9)",
    "a shape": "gfx.texture(t) gfx.circle(32, 32, 30)",
    "a solid": "gfx.light(false) gfx.texture(t) gfx.translate(32, 32) gfx.rotate(1, 1, 1, 0) gfx.cube(30)",
    "particles": "local p = gfx.new_particles { texture = t, size = 40, position = { 32, 32 } } p:emit(1) "
                 "gfx.draw(p)",
    "multiplied": "gfx.blend('multiply') gfx.image(t, 0, 0, 64, 64)",
    "OpenGL's factors": "gfx.blend { src = 'src_alpha', dst = 'one_minus_src_alpha' } gfx.image(t, 0, 0, 64, 64)",
    "a vertex shader": "gfx.shader(gfx.new_shader { vertex = 'void main() { v_uv = a_uv; "
                       "gl_Position = u_mvp * a_position; }' }) gfx.image(t, 0, 0, 64, 64)",
}


@pytest.mark.parametrize("options", ["", "mipmaps = true, srgb = true"])
@pytest.mark.parametrize("name", DRAWINGS)
def test_white_on_white_leaves_no_halo(name, options, tmp_path):
    """The right half is black, to show that the sprite is drawn at all."""
    picture = drawn(tmp_path, framed(WHITE, CLEAR, 6, 5), f"""
        local t = gfx.load_texture("sprite.png", {{ {options} }})
        gfx.clear(1) gfx.push() {DRAWINGS[name]} gfx.pop()
        for y = 0, 63 do for x = 0, 63 do assert(gfx.get_pixel(x, y) > 0.99, x .. ", " .. y) end end
        gfx.clear(0) gfx.blend("alpha") {DRAWINGS[name].replace("'multiply'", "'alpha'")}""", "--samples", 1)
    assert picture.max() > 100


def test_colours_are_filtered_by_their_alpha(tmp_path):
    texels = np.array([[(255, 0, 0, 255), (0, 0, 255, 51)]])
    picture = drawn(tmp_path, png(texels), "gfx.image(gfx.load_texture('sprite.png'), 0, 0, 64, 64)")
    share = np.clip((np.arange(64) + 0.5 - 16) / 32, 0, 1)[:, None]
    assert abs(picture[9] - ((1 - share) * (255, 0, 0) + share * (0, 0, 51))).max() <= 2


def test_faint_texels_keep_their_hue_in_a_float_canvas(tmp_path):
    picture = drawn(tmp_path, png([[(60, 120, 240, 2)]]), """
        gfx.canvas(sum) gfx.clear(0) gfx.blend("add")
        for _ = 1, 128 do gfx.image(gfx.load_texture("sprite.png"), 0, 0, 64, 64) end
        gfx.canvas() gfx.blend() gfx.image(sum, 0, 0)""", setup="sum = gfx.new_canvas { format = 'rgba32f' }")
    assert abs(picture[9, 9] - (60, 120, 240)).max() <= 2


def test_written_pixels_are_filtered_as_they_now_are(tmp_path):
    picture = drawn(tmp_path, b"", """
        local t = gfx.new_texture(2, 1, { pixels = { 1, 0, 0, 1, 0, 0, 0, 0 } })
        gfx.image(t, 0, 0, 64, 32)
        t:set_pixels({ 0, 1, 0, 1 }, 0, 0, 1, 1)
        gfx.image(t, 0, 32, 64, 32)""")
    assert abs(picture[[9, 40], 32] - [(124, 0, 0), (0, 124, 0)]).max() <= 2


def test_a_shader_and_get_pixel_read_what_the_file_holds(tmp_path):
    picture = drawn(tmp_path, png([[(51, 102, 204, 0), WHITE]]), """
        local t = gfx.load_texture("sprite.png")
        gfx.image(t, 0, 0, 64, 64)
        assert(math.abs(t:get_pixel(0, 0) - 0.2) < 1e-6)
        gfx.shader(gfx.new_shader {
          fragment = "void main() { gl_FragColor = vec4(texture(u_texture, v_uv).rgb, 1); }" })
        gfx.image(t, 0, 0, 64, 64)""")
    assert tuple(picture[9, 2]) == (51, 102, 204)


TINT = "gfx.shader(gfx.new_shader { fragment = 'void main() { gl_FragColor = texture(u_texture, v_uv) * v_color; }' })"


def use_shader(fragment="", vertex="", head=""):
    """The stages are the bodies of main(), each after `head`. The vertex stage also places the vertex."""
    stages = f"fragment = [[{head} void main() {{ {fragment} }}]], " * bool(fragment)
    stages += f"vertex = [[{head} void main() {{ {vertex} gl_Position = u_mvp * a_position; }}]]" * bool(vertex)
    return f"gfx.shader(gfx.new_shader {{ {stages} }})"


SAME_PLACE = [
    use_shader("vec2 uv = v_uv; gl_FragColor = texture(u_texture, uv);"),
    use_shader("gl_FragColor = get(v_uv.st);",
               head="vec4 get(vec2 clamp) { return textureLod(u_texture, clamp, 0.); }"),
    use_shader("gl_FragColor = texture2D(u_texture, gl_TexCoord[0].xy);"),
    use_shader(vertex="v_uv = a_uv;"),
    use_shader("gl_FragColor = texture(u_texture, v_uv);", "v_uv = a_uv;"),
    use_shader("gl_FragColor = texture(u_texture, st.zw);", "st = vec4(0, 0, a_uv);", "varying vec4 st;"),
]


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("options, margin, shader", [
    ("filter = 'nearest'", 8, ""), ("", 8, ""), ("filter = 'nearest'", 8, TINT), ("", 8, TINT),
    ("mipmaps = true", 16, ""), ("mipmaps = true", 7, ""), ("mipmaps = true, filter = 'nearest'", 5, ""),
    *(pytest.param("", 8, each, id=f"shader{i}") for i, each in enumerate(SAME_PLACE))])
def test_tiles_from_a_sheet_show_no_neighbour_and_no_seam(options, margin, shader, samples, tmp_path):
    picture = drawn(tmp_path, framed(GREEN, RED, 16, margin), f"""
        local t = gfx.load_texture("sprite.png", {{ {options} }})
        {shader}
        for i, side in ipairs {{ 37.3, 16, 5.7, 1.4 }} do
          gfx.scissor(0, 16 * i - 16, 64, 16)
          gfx.identity() gfx.rotate(i % 2 * 0.1) gfx.translate(-8.6, -8.3)
          for x = 0, 90 // side do for y = 0, 90 // side do
            gfx.image(t, x * side, y * side, side, side, {margin}, {margin}, 16, 16)
          end end
        end""", "--samples", samples)
    assert (picture == GREEN[:3]).all()


@pytest.mark.parametrize("shader", [
    use_shader("gl_FragColor = texture(u_texture, v_uv + vec2(0.5, 0));"),
    use_shader("vec2 uv = v_uv; uv.x += 0.5; gl_FragColor = texture(u_texture, uv);"),
    use_shader("gl_FragColor = texture(u_texture, v_uv);", "v_uv = a_uv + vec2(0.5, 0);"),
    use_shader(vertex="v_uv = a_uv; v_uv.x += 0.5;")], ids=range(4))
def test_a_shader_may_look_outside_its_part(shader, tmp_path):
    picture = drawn(tmp_path, png([[RED, RED, GREEN, GREEN]]), f"""
        {shader} gfx.image(gfx.load_texture("sprite.png", {{ filter = "nearest" }}), 0, 0, 64, 64, 0, 0, 1, 1)""")
    assert (picture == GREEN[:3]).all()


def test_a_mirrored_part_keeps_its_own_texels(tmp_path):
    texels = [[RED, GREEN, WHITE, RED]]
    picture = drawn(tmp_path, png(texels), "gfx.image(gfx.load_texture('sprite.png'), 0, 0, 64, 64, 3, 0, -2, 1)")
    assert picture[9, [0, 15, 48, 63]].tolist() == [[255, 255, 255]] * 2 + [[0, 255, 0]] * 2


def test_a_shrunk_part_still_uses_its_mipmaps(tmp_path):
    stripes = np.full((64, 64, 4), RED)
    stripes[16:48, 16:48] = (0, 0, 0, 255)
    stripes[16:48, 16:48:8] = WHITE
    picture = drawn(tmp_path, png(stripes), """
        gfx.image(gfx.load_texture("sprite.png", { mipmaps = true }), 0, 0, 4, 4, 16, 16, 32, 32)""")
    assert abs(picture[:4, :4] - 32).max() <= 2


@pytest.mark.parametrize("sprite", [
    "gfx.image(t, -1, -1, 2, 2)", "gfx.image(t, -1, -1, 2, 2, 1, 1, 14, 14)", "gfx.texture(t) gfx.rect(-1, -1, 2, 2)",
    "gfx.blend('add') gfx.image(t, -1, -1, 2, 2)", "gfx.image(canvas, -1, -1, 2, 2)",
    "gfx.light(false) gfx.texture(t) gfx.rotate(math.pi / 2, 1, 0, 0) gfx.plane(2)",
    *(pytest.param(f"{TINT} gfx.blend('{mode}') gfx.image({image}, -1, -1, 2, 2)", id=f"a shader, {mode}")
      for mode, image in [("alpha", "t"), ("add", "t"), ("screen", "t"), ("premultiplied", "canvas")])])
def test_clear_pixels_write_no_depth(sprite, tmp_path):
    picture = drawn(tmp_path, framed(RED, CLEAR, 6, 5), f"""
        gfx.perspective(1) gfx.look_at(0, 0, 2, 0, 0, 0)
        gfx.push() {sprite} gfx.pop()
        gfx.color(0, 0, 1) gfx.translate(0, 0, -1) gfx.rect(-9, -9, 18, 18)""", setup="""
        t, canvas = gfx.load_texture("sprite.png"), gfx.new_canvas(16, 16)
        gfx.canvas(canvas) gfx.image(t, 0, 0)""")
    assert picture[[32, 9], [32, 9]].tolist() == [[255, 0, 0], [0, 0, 255]]


def test_without_blending_a_clear_texel_is_drawn(tmp_path):
    picture = drawn(tmp_path, png([[(51, 102, 204, 0)]]), """
        gfx.depth("less") gfx.blend("none") gfx.image(gfx.load_texture("sprite.png"), 0, 0, 64, 64)""")
    assert tuple(picture[9, 9]) == (51, 102, 204)


@pytest.mark.parametrize("blend, expected", [
    ("'none'", (51, 102, 204)), ("'premultiplied'", (102, 153, 255)),
    ("{ src = 'src_alpha', dst = 'zero' }", (0, 0, 0))])
@pytest.mark.parametrize("drawing", ["gfx.image(gfx.load_texture('sprite.png'), 0, 0, 64, 64)",
                                     "gfx.scale(20) gfx.text('\u2588', -2, -4)"], ids=["image", "text"])
def test_a_shaders_clear_output_is_drawn_where_it_shows(blend, expected, drawing, tmp_path):
    shader = use_shader("gl_FragColor = vec4(0.2, 0.4, 0.8, min(texture(u_texture, v_uv).a, 0.));")
    picture = drawn(tmp_path, png([[CLEAR]]), f"gfx.clear(0.2) gfx.depth('less') gfx.blend({blend}) {shader} {drawing}")
    assert tuple(picture[9, 9]) == expected
