"""Cube maps, looked up by direction and held against the OpenGL specification's table of faces."""

import itertools

import numpy as np
import pytest

from harness import png

SKETCH = """
cube = gfx.load_cubemap(%s)
local shader = gfx.new_shader { fragment = [[
  uniform samplerCube sky; uniform vec3 way; uniform float level;
  void main() { gl_FragColor = textureLod(sky, way, level); }]] }
local canvas = gfx.new_canvas(1, 1, { format = "rgba32f" })
function look(x, y, z, level)
  gfx.push()
  gfx.canvas(canvas) gfx.blend("none") gfx.shader(shader)
  shader:set { sky = cube, way = vec3(x, y, z), level = level or 0 }
  gfx.rect(0, 0, 1, 1)
  gfx.pop()
  return table.concat({ canvas:get_pixel(0, 0) }, " ")
end
"""
SIX = '{ "0.png", "1.png", "2.png", "3.png", "4.png", "5.png" }'
# Towards each quarter of each face.
WAYS = [np.roll((major, a, b), axis) for axis in range(3)
        for major, a, b in itertools.product((1, -1), (0.5, -0.5), (0.5, -0.5))]


def hdr(width, height, texel):
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + bytes(texel) * width * height


def faces():
    """Red tells the face, green the column, and blue the row from the top."""
    return {f"{face}.png": png([[(30 + 40 * face, 60 + 100 * x, 50 + 120 * y) for x in (0, 1)] for y in (0, 1)])
            for face in range(6)}


def look(session, way, level=0):
    return np.array(session.eval("look({}, {}, {}, {})".format(*way, level)).split(), float)[:3]


def test_six_faces_follow_the_specification(live):
    session = live({"main.lua": SKETCH % (SIX + ', { filter = "nearest" }'), **faces()})
    for x, y, z in WAYS:
        face = [x, -x, y, -y, z, -z].index(1)
        s, t = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face]
        expected = (30 + 40 * face, 60 + 100 * (s > 0), 50 + 120 * (t > 0))
        assert look(session, (x, y, z)) * 255 == pytest.approx(expected, abs=1)


def test_a_panorama_is_upright_and_not_mirrored(live):
    """Each pixel's colour is its own direction: -z in the middle, +x a quarter turn to the right, +y on top."""
    turn, rise = np.meshgrid((np.arange(128) - 63.5) * np.pi / 64, (31.5 - np.arange(64)) * np.pi / 64)
    ways = np.dstack([np.sin(turn) * np.cos(rise), np.sin(rise), -np.cos(turn) * np.cos(rise)])
    session = live({"main.lua": SKETCH % '"sky.png"', "sky.png": png(np.round(127.5 + 127.5 * ways))})
    for way in [*WAYS, *np.eye(3), *-np.eye(3), np.ones(3)]:
        assert 2 * look(session, way) - 1 == pytest.approx(way / np.linalg.norm(way), abs=0.03)
    assert session.eval("cube:get_size()") == "32"


@pytest.mark.parametrize("argument, size", [('"a.hdr"', (6, 3)), ("{" + '"a.hdr",' * 6 + "}", (2, 2))])
def test_hdr_keeps_its_range(argument, size, live):
    session = live({"main.lua": SKETCH % argument, "a.hdr": hdr(*size, (200, 50, 1, 135))})
    assert look(session, (1, 2, 3)) == pytest.approx((100, 25, 0.5), rel=0.001)


def test_mipmaps_and_srgb(live):
    session = live({"main.lua": SKETCH % (SIX + ', { mipmaps = true, filter = "nearest" }'), **faces()})
    assert look(session, (1, 0.5, 0.5), 1) * 255 == pytest.approx((30, 110, 110), abs=2)
    session.eval(f'cube = gfx.load_cubemap({SIX}, {{ srgb = true, filter = "nearest" }})')
    assert look(session, (1, 0.5, 0.5)) == pytest.approx(((np.array([30, 60, 50]) / 255 + 0.055) / 1.055) ** 2.4, 0.05)


def test_any_face_is_watched_and_a_bad_one_is_named(live):
    session = live({"main.lua": SKETCH % SIX, **faces()})
    assert session.eval(f"cube == gfx.load_cubemap({SIX})") == "true"
    assert session.eval(f"cube == gfx.load_cubemap({SIX.replace('5', '4')})") == "false"
    for contents, cause in [(png(np.zeros((2, 3, 3))), "must be square, but this is 3x2"),
                            (png(np.zeros((4, 4, 3))), "this is 4x4 8-bit and the first is 2x2 8-bit"),
                            (hdr(2, 2, (9, 9, 9, 128)), "this is 2x2 HDR"), (faces()["5.png"][:50], "PNG")]:
        session.save("5.png", contents)
        session.step()
        error = session.errors()[0]
        assert error["file"].endswith("5.png") and cause in error["message"]
        assert look(session, (0, 0, -1))[0] * 255 == pytest.approx(230, abs=1)
    session.save("5.png", png(np.full((2, 2, 3), 99)))
    session.step()
    assert session.errors() == [] and look(session, (0, 0, -1)) * 255 == pytest.approx((99, 99, 99), abs=1)


def test_misuse_is_a_clear_error(live):
    session = live({"main.lua": SKETCH % SIX, **faces()})
    flat_uses = ["gfx.image(cube, 0, 0)", "gfx.texture(cube)", "cube:get_pixel(0, 0)", "cube:set_pixels({})",
                 "cube:capture()", "cube:save('cube.png')"]
    for code, cause in [*((use, "this is a cube map") for use in flat_uses),
                        ("gfx.canvas(cube)", "gfx.new_canvas"),
                        ("gfx.load_cubemap('0.png')", "twice as wide as it is tall, but this is 2x2"),
                        ("gfx.load_cubemap { '0.png' }", "six paths expected"),
                        ("gfx.load_cubemap { 'a', 'b', true, 'd', 'e', 'f' }", "path 3"),
                        (f"gfx.load_cubemap({SIX.replace('3', 'gone')})", "gone.png")]:
        assert cause in session.send(f"eval {code}")["error"]
