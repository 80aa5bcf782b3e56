"""A canvas shows and saves the colours that were put in it, however they got there. Washes fade all the way."""

import numpy as np
import pytest

from harness import near, open_picture, render, write

SETUP = """
local function shader(body) return gfx.new_shader { fragment = "void main() { gl_FragColor = " .. body .. "; }" } end
local function fill(width) gfx.rect(0, 0, width or 8, 8) end
local function orange() gfx.color(0.8, 0.4, 0.2, 0.5) end
local function made(paint, options)
  local canvas = gfx.new_canvas(8, 8, options)
  gfx.push() gfx.canvas(canvas) gfx.blend() gfx.color() gfx.shader() paint(canvas) gfx.pop()
  return canvas
end
local function blended() return made(function() orange() fill() end) end
local function baked() return made(function() gfx.blend("none") orange() fill() end) end
local function mixed() return made(function() orange() fill() gfx.blend("none") fill(4) end) end
"""

# Each leaves half-transparent orange in every pixel.
PAINTINGS = {
    "a shape": "gfx.blend('none') orange() fill()",
    "a clear": "gfx.blend('none') gfx.clear(0.8, 0.4, 0.2, 0.5)",
    "a shader": "gfx.blend('none') gfx.shader(shader 'vec4(0.8, 0.4, 0.2, 0.5)') fill()",
    "an effect": "gfx.blend('none') gfx.effect(shader 'vec4(0.8, 0.4, 0.2, 0.5)')",
    "an image": "gfx.blend('none') gfx.image(gfx.new_texture(1, 1, { pixels = { 0.8, 0.4, 0.2, 0.5 } }), 0, 0, 8, 8)",
    "pixels": "for i = 0, 63 do canvas:set_pixels({ 0.8, 0.4, 0.2, 0.5 }, i % 8, i // 8, 1, 1) end",
    "over an opaque picture": "gfx.clear(1) gfx.blend('none') orange() fill(4) fill()",
    "a shader of an opaque canvas":
        "local from = made(function() gfx.clear(0.8, 0.4, 0.2) end) gfx.blend('none') "
        "gfx.shader(shader 'vec4(texture(u_texture, v_uv).rgb, 0.5)') gfx.image(from, 0, 0)",
    "a shader of a canvas that an opaque shape covers":
        "local from = made(function() gfx.color(0.8, 0.4, 0.2) fill() end) gfx.blend('none') "
        "gfx.shader(shader 'vec4(texture(u_texture, v_uv).rgb, 0.5)') gfx.image(from, 0, 0)",
    "a mixed canvas drawn beside itself": "orange() fill(4) gfx.blend('none') fill(2) "
                                          "gfx.blend() gfx.color() gfx.image(canvas, 4, 0)",
    "a baked canvas drawn over itself": "gfx.blend('none') gfx.clear(0.8, 0.4, 0.2, 1 - 0.5 ^ 0.5) "
                                        "gfx.blend() gfx.image(canvas, 0, 0)",
    "a copy of a blended canvas": "gfx.blend('none') gfx.image(blended(), 0, 0)",
    "a copy of a baked canvas": "gfx.blend('none') gfx.image(baked(), 0, 0)",
    "a copy of a mixed canvas": "gfx.blend('none') gfx.image(mixed(), 0, 0)",
    "a shader's copy of a blended canvas":
        "gfx.blend('none') gfx.shader(shader 'texture(u_texture, v_uv)') gfx.image(blended(), 0, 0)",
    "a shader's copy of a baked canvas":
        "gfx.blend('none') gfx.shader(shader 'texture(u_texture, v_uv)') gfx.image(baked(), 0, 0)",
    "a capture": "gfx.canvas(baked()) canvas:capture()",
    "captures of both kinds": "gfx.canvas(baked()) canvas:capture() gfx.canvas(blended()) canvas:capture(0, 0, 4, 8)",
    "baked over blended": "orange() fill() gfx.blend('none') fill(4)",
    "blended beside baked": "orange() gfx.blend('none') fill(4) gfx.blend() gfx.rect(4, 0, 4, 8)",
    "blended over baked": "gfx.blend('none') gfx.color(0.8, 0.4, 0.2, 0.2) fill() "
                          "gfx.blend() gfx.color(0.8, 0.4, 0.2, 0.375) fill()",
    "a scissored clear": "orange() fill() gfx.blend('none') gfx.scissor(0, 0, 4, 8) gfx.clear(0.8, 0.4, 0.2, 0.5)",
    "a built-in effect": "gfx.blend('none') orange() fill() gfx.blend() gfx.effect('blur')",
    "a filter": "gfx.blend('none') gfx.clear(0.2, 0.4, 0.8, 0.5) gfx.blend() "
                "gfx.effect(shader 'texture(u_texture, v_uv).bgra')",
    "hidden by depth": "gfx.depth('less') orange() fill() gfx.blend('none') gfx.translate(0, 0, -1) "
                       "gfx.color(0, 1, 0, 0.9) fill()",
}


@pytest.mark.parametrize("options", ["", "samples = 4", "format = 'rgba16f'"])
def test_a_canvas_draws_and_saves_as_it_was_painted(options, tmp_path):
    paintings = ",\n".join(f"function(canvas) {code} end" for code in PAINTINGS.values())
    write(tmp_path, {"main.lua": f"""{SETUP}
        function draw()
          gfx.clear(0, 0, 1)
          for i, paint in ipairs {{ {paintings} }} do
            local canvas = made(paint, {{ {options} }})
            gfx.image(canvas, 8 * i - 8, 0)
            canvas:save(i .. ".png")
          end
        end"""})
    picture = np.asarray(render("main.lua", "--size", f"{8 * len(PAINTINGS)}x8", cwd=tmp_path), int)
    for i, name in enumerate(PAINTINGS):
        assert abs(picture[:, 8 * i:8 * i + 8] - (102, 51, 153, 255)).max() <= 2, name
        assert abs(np.asarray(open_picture(tmp_path / f"{i + 1}.png"), int) - (204, 102, 51, 128)).max() <= 3, name


@pytest.mark.parametrize("use", ["gfx.image(canvas, 0, 0) canvas:save('a.png')",
                                 "gfx.canvas(canvas) gfx.image(canvas, 0, 4)"])
def test_what_is_stored_stays_as_it_was_written(use, live):
    session = live(SETUP + "canvas = mixed() " + use)
    stored = [float(session.eval(f"(canvas:get_pixel({x}, 1))")) for x in (1, 6)]
    assert stored == pytest.approx([0.8, 0.4], abs=0.005)


def test_pixels_written_between_draws_are_all_shown(tmp_path):
    write(tmp_path, {"main.lua": """local texture = gfx.new_texture(8, 8)
        function draw()
          texture:set_pixels({ 1, 0, 0, 0.5 }, app.frame, 0, 1, 1)
          texture:set_pixels({ 0, 1, 0, 0.5 }, 0, app.frame + 2, 1, 1)
          gfx.image(texture, 0, 0)
        end"""})
    expected = np.zeros((8, 8, 3))
    expected[0, :4, 0] = expected[2:6, 0, 1] = 128
    picture = np.asarray(render("main.lua", "--size", "8x8", "--frame", 3, cwd=tmp_path))
    assert abs(picture[..., :3] - expected).max() <= 1


def test_the_premultiplied_copy_takes_nothing_from_the_memory_cap(live):
    session = live("""texture = gfx.new_texture(256, 256) texture:set_pixels({ 1, 0, 0, 0.5 }, 0, 0, 1, 1)
        gfx.image(gfx.new_texture(1, 1), 0, 0)
        before = gfx.stats().gpu_bytes gfx.image(texture, 0, 0) after = gfx.stats().gpu_bytes""")
    assert abs(int(session.eval("after - before"))) < 256


def test_an_eraser_of_any_colour_leaves_nothing(tmp_path):
    write(tmp_path, {"main.lua": SETUP + """
        local canvas = made(function() orange() fill() gfx.blend("none") gfx.color(1, 0) fill(4) end)
        function draw() gfx.clear(0, 0, 1) gfx.image(canvas, 0, 0) end"""})
    picture = render("main.lua", "--size", "8x8", cwd=tmp_path)
    assert near(picture.getpixel((1, 1)), (0, 0, 255)) and near(picture.getpixel((6, 1)), (102, 51, 153))


def test_a_smoothed_edge_under_no_blending_has_its_share_of_the_colour(tmp_path):
    write(tmp_path, {"main.lua": SETUP + """
        local canvas = made(function() gfx.blend("none") orange() fill(1.5) end, { samples = 4 })
        function draw() gfx.image(canvas, 0, 0) end"""})
    assert near(render("main.lua", "--size", "8x8", cwd=tmp_path).getpixel((1, 1)), (51, 26, 13))


@pytest.mark.parametrize("samples", [1, 4])
def test_a_transparent_export_allows_for_no_blending(samples, tmp_path):
    write(tmp_path, {"main.lua": SETUP + "function draw() orange() fill() gfx.blend('none') fill(4) end"})
    picture = render("main.lua", "--size", "8x8", "--transparent", "--samples", samples, "--frame", 1, cwd=tmp_path)
    assert abs(np.asarray(picture, int) - (204, 102, 51, 128)).max() <= 3


@pytest.mark.parametrize("start, wash, end", [
    (1, "gfx.color(0, 0.02)", (0, 0, 0)), (0, "gfx.color(1, 0.02)", (255, 255, 255)),
    (1, "gfx.color(0.2, 0.4, 0.6, 0.015)", (51, 102, 153)), (1, "gfx.blend('multiply') gfx.color(0.98)", (0, 0, 0))])
def test_a_faint_wash_fades_all_the_way(start, wash, end, tmp_path):
    write(tmp_path, {"main.lua": f"""app.window {{ clear = false }} gfx.clear({start})
        function draw() {wash} gfx.rect(0, 0, 8, 8) end"""})
    assert render("main.lua", "--size", "8x8", "--frame", 600, cwd=tmp_path).getpixel((4, 4))[:3] == end


def test_a_screen_that_is_not_cleared_still_clamps(tmp_path):
    write(tmp_path, {"main.lua": """app.window { clear = false }
        function draw() gfx.blend(app.frame < 3 and "add" or "subtract") gfx.color(0.6) gfx.rect(0, 0, 8, 8) end"""})
    assert near(render("main.lua", "--size", "8x8", "--frame", 3, cwd=tmp_path).getpixel((4, 4)), (102, 102, 102))


@pytest.mark.parametrize("inside", ["", "gfx.canvas(gfx.new_canvas(4, 4))", "gfx.blend('add') gfx.push()"])
def test_pop_after_a_resize_restores_a_viewport_that_fits(inside, tmp_path):
    write(tmp_path, {"main.lua": f"""function draw()
          gfx.push() {inside} app.window {{ width = 40, height = 30 }} {"gfx.pop() " * (1 + inside.count("push"))}
          gfx.rect(20, 15, 20, 15)
        end"""})
    expected = np.zeros((30, 40))
    expected[15:, 20:] = 255
    assert (np.asarray(render("main.lua", cwd=tmp_path))[..., 0] == expected).all()
