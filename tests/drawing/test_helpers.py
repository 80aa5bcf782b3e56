"""The helpers in `math`, against Python and published values, and the include library against them."""

import colorsys
import math

import numpy as np
import pytest

from harness import render, run, write

CURVES = "quad cubic quart sine expo circ back elastic bounce".split()
EASINGS = [f"{way}_{curve}" for curve in CURVES for way in ("in", "out", "in_out")]


def printed(folder, code, *options):
    write(folder, {"main.lua": code})
    output = run("render", "main.lua", "--size", "8x8", "-o", "out.png", *options, cwd=folder).stdout
    return [float(word) for word in output.split()]


def in_shader(folder, expressions):
    """Each expression gives a vec4."""
    chosen = "\n".join(f"if (int(gl_FragCoord.x) == {i}) gl_FragColor = {code};" for i, code in enumerate(expressions))
    write(folder, {"a.frag": f'#include "luster/math.glsl"\n#include "luster/easing.glsl"\nvoid main() {{{chosen}}}'})
    return printed(folder, f"""local canvas = gfx.new_canvas({len(expressions)}, 1, {{ format = "rgba32f" }})
        gfx.canvas(canvas) gfx.blend("none") gfx.effect("a.frag")
        for x = 0, {len(expressions) - 1} do print(canvas:get_pixel(x, 0)) end""")


def test_mapping_and_vectors(tmp_path):
    cases = {"math.mix(2, 6, 0.25), math.mix(2, 6, 1.5)": [3, 8], "math.remap(15, 10, 20, 100, 0)": [50],
             "math.remap(30, 10, 20, 0, 1)": [2], "math.clamp(7, 1, 5), math.clamp(-0.5, 0, 1)": [5, 0],
             "math.smoothstep(1, 5, 2), math.smoothstep(1, 5, 9), math.smoothstep(5, 1, 4)": [5 / 32, 1, 5 / 32],
             "math.mix(vec2(0, 4), vec2(8, 0), 0.25):unpack()": [2, 3],
             "math.clamp(vec3(-1, 0.5, 2), 0, 1):unpack()": [0, 0.5, 1],
             "vec2(0, 2):angle(), vec2(-1, -1):angle()": [math.pi / 2, -0.75 * math.pi],
             "vec2(2, 1):rotate(math.pi / 2):unpack()": [-1, 2], "vec2(6, 8):limit(5):unpack()": [3, 4],
             "vec3(1, 2, 2):limit(5):unpack()": [1, 2, 2], "vec2():limit(0):unpack()": [0, 0],
             "math.ease('in_out_cubic', 0.25), math.ease('ease_out_quad', 0.5)": [0.0625, 0.75],
             "math.ease('linear', 7), math.ease('out_bounce', 0.5)": [1, 0.765625],
             "math.type(math.clamp(7, 1, 5)) == 'integer' and 1": [1]}
    assert printed(tmp_path, "\n".join(f"print({code})" for code in cases)) == pytest.approx(sum(cases.values(), []))


def test_colour_spaces(tmp_path):
    samples = [(hue, 0.8, level) for hue in (-1, 0, 0.7, 2.5, 4, 5.9, 9) for level in (0.3, 0.9)]
    code = "".join(f"print(gfx.hsv{sample}:unpack()) print(gfx.hsl{sample}:unpack())" for sample in samples)
    wanted = [channel for hue, saturation, level in samples for channel in
              colorsys.hsv_to_rgb(hue / math.tau % 1, saturation, level)
              + colorsys.hls_to_rgb(hue / math.tau % 1, level, saturation)]
    assert printed(tmp_path, code) == pytest.approx(wanted)
    # CSS Color 4's values for sRGB's red and blue.
    assert printed(tmp_path, """print(gfx.oklch(0.62796, 0.25768, math.rad(29.234)):unpack())
        print(gfx.oklch(0.45201, 0.31321, math.rad(264.052)):unpack())
        print(gfx.oklch(1, 0, 0):unpack())""") == pytest.approx([1, 0, 0, 0, 0, 1, 1, 1, 1], abs=0.002)


def test_gaussian_numbers_are_normal_and_follow_the_seed(tmp_path):
    code = "for _ = 1, 20000 do print(math.gaussian(10, 2)) end"
    samples = np.array(printed(tmp_path, code))
    assert (samples.mean(), samples.std()) == pytest.approx((10, 2), abs=0.05)
    assert np.mean(abs(samples - 10) < 2) == pytest.approx(0.6827, abs=0.01)
    assert list(samples) == printed(tmp_path, code) != printed(tmp_path, code, "--seed", 1)


def test_the_fourth_coordinate_is_smooth_and_as_lively_as_the_others(tmp_path):
    along_w, along_x = np.reshape(printed(tmp_path, """for i = -20000, 20000 do
        print(math.noise(0.3, 1.7, 4.1, i / 50), math.noise(i / 50, 1.7, 4.1, 0.5)) end"""), (-1, 2)).T
    assert 0 <= along_w.min() and along_w.max() <= 1
    assert abs(np.diff(along_w, 2)).max() < 0.005
    assert np.diff(along_w).std() == pytest.approx(np.diff(along_x).std(), rel=0.3)


def test_shaders_get_the_values_that_lua_does(tmp_path):
    points = np.random.default_rng(1).uniform(-40, 40, (12, 4)).round(2).tolist()
    pairs = {f"math.noise({x}), math.noise({x}, {y}), math.noise({x}, {y}, {z}), math.noise({x}, {y}, {z}, {w})":
             f"vec4(noise({x}), noise(vec2({x}, {y})), noise(vec3({x}, {y}, {z})), noise(vec4({x}, {y}, {z}, {w})))"
             for x, y, z, w in points}
    parts = (0.1, 0.45, 0.8, 1.0)
    pairs |= {", ".join(f"math.ease('{name}', {part})" for part in parts):
              f"vec4({', '.join(f'ease_{name}({part})' for part in parts)})" for name in EASINGS}
    for call in ("hsv(4.0, 0.7, 0.9)", "hsl(-1.0, 0.6, 0.3)", "oklch(0.7, 0.12, 2.0)", "oklch(0.6, 0.4, 5.0)"):
        pairs[f"vec4(gfx.{call}, 0):unpack()"] = f"vec4({call}, 0)"
    pairs["vec4(vec2(3, 1):rotate(2), vec2(3, 4):limit(2)):unpack()"] = \
        "vec4(rotate(vec2(3, 1), 2.0), limit(vec2(3, 4), 2.0))"
    pairs["vec2(-3, 1):angle(), math.remap(3, 1, 9, 5, 4), 0, 0"] = \
        "vec4(angle(vec2(-3, 1)), remap(3.0, 1.0, 9.0, 5.0, 4.0), 0, 0)"
    in_lua = printed(tmp_path, "\n".join(f"print({code})" for code in pairs))
    assert in_shader(tmp_path, list(pairs.values())) == pytest.approx(in_lua, abs=1e-4)


def test_curl_noise_is_the_curl_of_math_noise(tmp_path):
    in_lua = printed(tmp_path, """local at, h = vec3(1.3, -4.2, 0.7), 1e-3
        local function slope(k, along)
          return (math.noise(vec4(at + along * h, k):unpack()) - math.noise(vec4(at - along * h, k):unpack())) / (2 * h)
        end
        local x, y, z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
        print(slope(2, y) - slope(1, z), slope(0, z) - slope(2, x), slope(1, x) - slope(0, y), 0)
        print(1.5 * slope(0, y), -1.5 * slope(0, x), 0, 0)""")
    calls = ["vec4(curl_noise(vec3(1.3, -4.2, 0.7)), 0)", "vec4(curl_noise(vec2(1.3, -4.2), 0.7), 0, 0)"]
    assert in_shader(tmp_path, calls) == pytest.approx(in_lua, abs=1e-3)


@pytest.mark.parametrize("call, triangles", [
    ("plane(2, { detail = 10 })", 200), ("cube({ detail = 2 })", 48), ("sphere(1, { detail = 8 })", 64),
    ("torus(1, 0.2, { detail = 12 })", 144), ("cylinder(1, nil, { detail = 5 })", 30)])
def test_detail_sets_a_solids_triangles(tmp_path, call, triangles):
    assert printed(tmp_path, f"gfx.{call} print(gfx.stats().vertices)") == [3 * triangles]


def test_a_cylinder_of_four_sides_is_a_square_prism(tmp_path):
    write(tmp_path, {"main.lua": """function draw() gfx.light(false) gfx.translate(32, 32)
        gfx.rotate(math.pi / 2, 1, 0, 0) gfx.cylinder(20, 4, { detail = 4 }) end"""})
    assert np.asarray(render("main.lua", "--size", "64x64", cwd=tmp_path))[..., 0].sum() / 255 == pytest.approx(800,
                                                                                                                0.02)
