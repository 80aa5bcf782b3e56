"""Textures from files, saved pictures, and canvases that follow the window. Pillow writes and reads the files."""

import pytest
from PIL import Image

from harness import near, open_picture, render, run, write

CORNERS = [(204, 51, 102, 255), (51, 153, 102, 255), (102, 51, 204, 255), (153, 153, 51, 255)]


def corner_image():
    image = Image.new("RGBA", (2, 2))
    image.putdata(CORNERS)
    return image.resize((16, 16), Image.NEAREST)


def corners(picture):
    return [picture.getpixel(at) for at in [(3, 3), (12, 3), (3, 12), (12, 12)]]


def sketch(folder, text, *options):
    write(folder, {"main.lua": text})
    return render(folder / "main.lua", "--size", "16x16", *options)


@pytest.mark.parametrize("name, tolerance", [("a.png", 0), ("a.bmp", 0), ("a.tga", 0), ("é b.JPG", 6)])
def test_a_file_is_upright(tmp_path, name, tolerance):
    corner_image().convert("RGB").save(tmp_path / name, quality=100, subsampling=0)
    picture = sketch(tmp_path, f"function draw() gfx.image(gfx.load_texture('{name}'), 0, 0) end")
    assert all(near(found, wanted, tolerance) for found, wanted in zip(corners(picture), CORNERS))


@pytest.mark.parametrize("options, expected", [("{}", CORNERS), ("{ flip = true }", CORNERS[2:] + CORNERS[:2])])
def test_flip_puts_the_top_row_at_zero(tmp_path, options, expected):
    corner_image().save(tmp_path / "a.png")
    picture = sketch(tmp_path, f"""
        local shader = gfx.new_shader {{ fragment = [[
          uniform sampler2D map;
          void main() {{ gl_FragColor = texture2D(map, gl_FragCoord.xy / 16.0); }}]] }}
        shader:set("map", gfx.load_texture("a.png", {options}))
        function draw() gfx.shader(shader) gfx.rect(0, 0, 16, 16) end""")
    assert corners(picture) == expected


def test_each_set_of_options_is_its_own_texture(tmp_path):
    corner_image().save(tmp_path / "a.png")
    picture = sketch(tmp_path, """
        function draw()
          gfx.image(gfx.load_texture("a.png"), 0, 0, 1, 1, 18, 2, 1, 1)
          gfx.image(gfx.load_texture("a.png", { wrap = "repeat" }), 1, 0, 1, 1, 18, 2, 1, 1)
          gfx.image(gfx.load_texture("a.png", { srgb = true }), 2, 0, 1, 1, 2, 2, 1, 1)
          gfx.image(gfx.load_texture("a.png", { mipmaps = true }), 3, 0, 1, 1, 0, 0, 32, 32)
        end""")
    linear = [255 * ((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in CORNERS[0]]
    mean = [sum(channel) / 4 for channel in zip(*CORNERS)]
    for x, expected in enumerate([CORNERS[1], CORNERS[0], linear, mean]):
        assert near(picture.getpixel((x, 0)), expected), x


def test_every_route_to_a_file_is_upright(tmp_path):
    corner_image().save(tmp_path / "a.png")
    sketch(tmp_path, """
        function draw()
          local texture, canvas, capture = gfx.load_texture("a.png"), gfx.new_canvas(), gfx.new_texture(16, 16)
          texture:save("texture.png")
          gfx.canvas(canvas)
          gfx.image(texture, 0, 0)
          canvas:save("canvas.png")
          gfx.canvas()
          gfx.image(canvas, 0, 0)
          gfx.save("screen.png")
          capture:capture()
          capture:save("capture.png")
        end""")
    for name in ["texture", "canvas", "screen", "capture"]:
        assert open_picture(tmp_path / f"{name}.png").tobytes() == corner_image().tobytes(), name


def test_a_texture_keeps_its_straight_alpha(tmp_path):
    Image.new("RGBA", (1, 1), (204, 102, 51, 102)).save(tmp_path / "a.png")
    picture = sketch(tmp_path, """
        local texture = gfx.load_texture("a.png")
        texture:save("b.png")
        function draw() gfx.clear(0.2) gfx.image(texture, 0, 0) end""")
    assert open_picture(tmp_path / "b.png").getpixel((0, 0)) == (204, 102, 51, 102)
    assert near(picture.getpixel((0, 0)), (112, 71, 51, 255))


@pytest.mark.parametrize("options, expected", [
    ("{}", (204, 102, 51, 153)),
    ("{ samples = 4 }", (204, 102, 51, 153)),
    ("{ format = 'rgba16f' }", (204, 102, 51, 153)),
    ("{ srgb = true }", (231, 170, 124, 153)),
])
def test_a_canvas_is_saved_with_straight_alpha(tmp_path, options, expected):
    sketch(tmp_path, f"""
        gfx.canvas(gfx.new_canvas(2, 1, {options}))
        gfx.color(0.8, 0.4, 0.2, 0.6)
        gfx.rect(0, 0, 1, 1)
        gfx.save("a.png")
        function draw() end""")
    saved = open_picture(tmp_path / "a.png")
    assert near(saved.getpixel((0, 0)), expected)
    assert saved.getpixel((1, 0))[3] == 0


@pytest.mark.parametrize("mode", ["alpha", "add"])
def test_transparent_output_over_black_is_the_opaque_one(tmp_path, mode):
    text = f"""
        function draw()
          local canvas = gfx.new_canvas()
          gfx.canvas(canvas)
          gfx.blend("{mode}")
          gfx.color(0.8, 0.4, 0.2, 0.6)
          gfx.rect(0, 0, 8, 8)
          gfx.canvas()
          gfx.rect(8, 0, 8, 8)
          gfx.blend()
          gfx.color()
          gfx.image(canvas, 0, 0)
        end"""
    opaque, clear = sketch(tmp_path, text), sketch(tmp_path, text, "--transparent")
    flattened = Image.alpha_composite(Image.new("RGBA", clear.size, "black"), clear)
    assert all(near(pixel, (122, 61, 31, 255)) for pixel in corners(opaque)[:2] + corners(flattened)[:2])
    assert clear.getpixel((3, 12))[3] == 0
    assert opaque.getpixel((3, 12)) == (0, 0, 0, 255)


def test_a_canvas_follows_the_window_and_keeps_its_corner(tmp_path):
    write(tmp_path, {"main.lua": """
        app.window { width = 20, height = 10 }
        local full, half, fixed = gfx.new_canvas(), gfx.new_canvas { scale = 0.5 }, gfx.new_canvas(20, 10)
        gfx.canvas(full)
        gfx.color(0.8, 0.4, 0.2)
        gfx.rect(0, 0, 4, 2)
        function draw()
          if app.frame == 1 then app.window { width = 30, height = 16 } end
          for _, canvas in ipairs { full, half, fixed } do print(canvas:get_size()) end
          gfx.image(full, 0, 0)
        end"""})
    done = run("render", "main.lua", "--frame", 1, "-o", "out.png", cwd=tmp_path)
    assert done.stdout.split() == "20 10 10 5 20 10 30 16 15 8 20 10".split()
    picture = open_picture(tmp_path / "out.png")
    assert picture.size == (30, 16)
    assert picture.convert("RGB").getbbox() == (0, 0, 4, 2)


def test_a_released_file_loads_afresh(tmp_path):
    corner_image().save(tmp_path / "a.png")
    picture = sketch(tmp_path, """
        local first = gfx.load_texture("a.png")
        first:set_pixels({ 0, 0, 0, 1 }, 3, 3, 1, 1)
        first:release()
        function draw() gfx.image(gfx.load_texture("a.png"), 0, 0) end""")
    assert corners(picture) == CORNERS


@pytest.mark.parametrize("files", [{}, {"a.png": "not a picture"}])
def test_a_bad_file_is_named(tmp_path, files):
    write(tmp_path, {"main.lua": "gfx.load_texture('a.png')", **files})
    first_line = run("render", "main.lua", "-o", "out.png", cwd=tmp_path, status=1).stderr.splitlines()[0]
    assert "a.png" in first_line and "error: " in first_line
