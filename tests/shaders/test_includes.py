"""The include library, against values worked out by hand or by Python."""

import colorsys
import math
import re
import struct

import numpy as np
import pytest

from harness import ROOT, near, render, write

LIBRARY = sorted((ROOT / "shaders/include/luster").iterdir())
INCLUDES = "".join(f'#include "luster/{path.name}"\n' for path in LIBRARY)
# Writes a number from -8 to 8 as three bytes.
PACK = """vec4 pack(float value) {
  int code = int((value + 8.0) * 1048576.0);
  return vec4(vec3(ivec3(code >> 16, code >> 8, code) & 255) / 255.0, 1.0);
}
"""


def measure(folder, body, width, height):
    """Returns the `value` that the body leaves at each pixel, bottom row first."""
    write(folder, {"a.frag": f"{INCLUDES}{PACK}void main() {{\nfloat value;\n{body}\ngl_FragColor = pack(value);\n}}"})
    picture = render("a.frag", "--size", f"{width}x{height}", "--samples", 0, cwd=folder)
    return np.asarray(picture)[::-1, :, :3] @ [65536, 256, 1] / 1048576 - 8


def check(folder, cases, tolerance=5e-4):
    """`cases` maps GLSL expressions to numbers, or to tuples for vectors."""
    scalars = {}
    for code, value in cases.items():
        scalars.update({f"({code})[{i}]": part for i, part in enumerate(value)} if isinstance(value, tuple)
                       else {code: value})
    body = "\n".join(f"if (int(gl_FragCoord.x) == {i}) value = {code};" for i, code in enumerate(scalars))
    assert dict(zip(scalars, measure(folder, body, len(scalars), 1)[0])) == pytest.approx(scalars, abs=tolerance)


def pcg(seed):
    state = (seed * 747796405 + 2891336453) % 2**32
    word = ((state >> (state >> 28) + 4) ^ state) * 277803737 % 2**32
    return word >> 22 ^ word


def hashes(*at):
    seed = 0
    for value in reversed(at):
        seed = pcg(seed + struct.unpack("I", struct.pack("f", value))[0])
    return tuple((value >> 8) / 2**24 for value in (seed, pcg(seed), pcg(pcg(seed))))


def test_hashes(tmp_path):
    cases = {"hash11(-0.0)": hashes(0)[0]}
    for code, at in (("1.5", (1.5,)), ("vec2(-3, 1e7)", (-3, 1e7)), ("vec3(0, 2, 0.25)", (0, 2, 0.25))):
        for count in (1, 2, 3):
            cases[f"hash{count}{len(at)}({code})"] = hashes(*at)[:count] if count > 1 else hashes(*at)[0]
    check(tmp_path, cases, 2e-6)


def test_hashes_are_even_and_unrelated_far_from_the_origin(tmp_path):
    values = measure(tmp_path, "value = hash12(gl_FragCoord.xy + 1e6);", 64, 64)
    assert all(abs(count - 512) < 80 for count in np.histogram(values, 8, (0, 1))[0])
    assert abs(np.corrcoef(values[:, 1:].ravel(), values[:, :-1].ravel())[0, 1]) < 0.06


def test_noise_at_known_points(tmp_path):
    sites = sorted((math.dist((x + hashes(x, y)[0], y + hashes(x, y)[1]), (0.3, 0.6)), hashes(x, y)[2])
                   for x in (-1, 0, 1) for y in (-1, 0, 1))
    check(tmp_path, {
        "value_noise(2.5)": (hashes(2)[0] + hashes(3)[0]) / 2,
        "value_noise(vec2(-1, 4.5))": (hashes(-1, 4)[0] + hashes(-1, 5)[0]) / 2,
        "value_noise(vec3(1, 2, 3.5))": (hashes(1, 2, 3)[0] + hashes(1, 2, 4)[0]) / 2,
        "gradient_noise(vec2(3, -2))": 0, "gradient_noise(vec3(3, -2, 1))": 0, "fbm(vec2(0.3), 0)": 0,
        "fbm(vec3(0.3), 1) - gradient_noise(vec3(0.3))": 0,
        "voronoi(vec2(0.3, 0.6))": (sites[0][0], sites[1][0], sites[0][1]),
    })


@pytest.mark.parametrize("call, low", [("value_noise(at.xy)", 0), ("value_noise(at)", 0), ("gradient_noise(at.xy)", -1),
                                       ("gradient_noise(at)", -1), ("fbm(at.xy, 2)", -1), ("fbm(at, 2)", -1)])
def test_noise_is_smooth_and_in_range(tmp_path, call, low):
    values = measure(tmp_path, f"vec3 at = gl_FragCoord.xyx / 32.0 - 2.3; value = {call};", 160, 160)
    assert low <= values.min() and values.max() <= 1 and values.std() > 0.1
    assert max(abs(np.diff(values, axis=axis)).max() for axis in (0, 1)) < 0.15


def test_distances(tmp_path):
    check(tmp_path, {
        "sdf_circle(vec2(3, 4), 2.0)": 3, "sdf_sphere(vec3(1, 2, 2), 4.0)": -1,
        "sdf_box(vec2(-4, 6), vec2(1, 2))": 5, "sdf_box(vec2(0.5, 0), vec2(1, 2))": -0.5,
        "sdf_box(vec3(2, 4, -5), vec3(1, 2, 3))": 3, "sdf_box(vec3(0, 0, 2.75), vec3(1, 2, 3))": -0.25,
        "sdf_rounded_box(vec2(4, 6), vec2(2, 3), 1.0)": 4, "sdf_rounded_box(vec3(2, 3, 3), vec3(2), 1.0)": 2,
        "sdf_segment(vec2(1, 2), vec2(0), vec2(3, 0))": 2, "sdf_segment(vec2(6, 4), vec2(0), vec2(3, 0))": 5,
        "sdf_segment(vec3(1, 2, 2), vec3(0), vec3(0))": 3,
        "sdf_polygon(vec2(0, 3), 3, 2.0)": 1, "sdf_polygon(vec2(0, -3), 3, 2.0)": 2,
        "sdf_polygon(vec2(0), 4, 2.0)": -math.sqrt(2),
        "sdf_torus(vec3(0, 4, 5), 2.0, 1.0)": 4, "sdf_cylinder(vec3(0, 6, 4), 1.0, 2.0)": 5,
        "sdf_union(1.0, 2.0, 0.0)": 1, "sdf_union(1.0, 1.0, 2.0)": 0.5, "sdf_intersect(1.0, 2.0, 0.5)": 2,
        "sdf_subtract(-1.0, -0.5, 0.0)": 0.5, "sdf_repeat(vec2(7, -4), vec2(3, 5))": (1, 1),
        "sdf_repeat(vec3(5.5), vec3(2, 5, 4))": (-0.5, 0.5, 1.5),
        "sdf_rotate(vec2(2, 1), radians(90.0))": (-1, 2), "sdf_fill(0.25, 1.0)": 0.25,
    })


def test_colours(tmp_path):
    cases = {
        "srgb_to_linear(vec3(0.5, 0.02, 1))": (0.21404, 0.001548, 1),
        "linear_to_srgb(vec3(0.18, 0.001, 0))": (0.46136, 0.01292, 0),
        "luminance(vec3(1, 0.5, 0))": 0.5702, "hex_color(0xcc6633)": (0.8, 0.4, 0.2),
        "linear_to_oklab(vec3(1, 0, 0))": (0.62796, 0.22486, 0.12585), "linear_to_oklab(vec3(1))": (1, 0, 0),
        "oklab_to_linear(vec3(0.45201, -0.03246, -0.31153))": (0, 0, 1),
        "mix_oklab(vec3(0), vec3(1), 0.5)": (0.38857,) * 3,
        "cosine_palette(0.25, vec3(0.5), vec3(0.25), vec3(0, 0.25, 0.75))": (0.5, 0.25, 0.75),
        "tonemap_reinhard(vec3(0, 1, 3))": (0, 0.5, 0.75), "tonemap_aces(vec3(0, 1, 99))": (0, 2.54 / 3.16, 1),
    }
    for color in ((0.8, 0.2, 0.4), (0.3, 0.7, 0.1), (0.2, 0.5, 0.9), (0.4, 0.4, 0.4)):
        cases[f"rgb_to_hsv(vec3{color})"] = colorsys.rgb_to_hsv(*color)
        cases[f"hsv_to_rgb(vec3{color})"] = colorsys.hsv_to_rgb(*color)
    check(tmp_path, cases)


HALFWAY = {"quad": 0.25, "cubic": 0.125, "quart": 0.0625, "sine": 0.292893, "expo": 0.03125, "circ": 0.133975,
           "back": -0.087698, "elastic": -0.015625, "bounce": 0.234375}


def test_easings(tmp_path):
    cases = {}
    for name, half in HALFWAY.items():
        cases.update({f"ease_in_{name}(0.5)": half, f"ease_out_{name}(0.5)": 1 - half,
                      f"ease_in_out_{name}(0.25)": half / 2, f"ease_in_out_{name}(0.75)": 1 - half / 2,
                      f"ease_in_{name}(-1.0)": 0, f"ease_in_{name}(2.0)": 1})
    check(tmp_path, cases)


INK = "vec4(hex_color(0xcc6633) + gradient_noise(vec2(1.0)), 1.0)"
ISF_HEADER = '/*{ "INPUTS": [] }*/\n'
HOSTS = {
    "100": ("#version 100\nprecision mediump float;\n", f"void main() {{ gl_FragColor = {INK}; }}"),
    "120": ("#version 120\n", f"void main() {{ gl_FragColor = {INK}; }}"),
    "300 es": ("#version 300 es\nprecision lowp float;\n", f"out vec4 color; void main() {{ color = {INK}; }}"),
    "410": ("#version 410 core\n", f"out vec4 color; void main() {{ color = {INK}; }}"),
    "shadertoy": ("", f"void mainImage(out vec4 color, vec2 at) {{ color = {INK}; }}"),
    "glslviewer": ("varying vec2 v_texcoord;\n", f"void main() {{ gl_FragColor = {INK}; }}"),
    "sandbox": ("uniform float time; uniform vec2 resolution;\n", f"void main() {{ gl_FragColor = {INK}; }}"),
    "isf": (ISF_HEADER, f"void main() {{ gl_FragColor = {INK} + 0.0 * TIME; }}"),
    "transition": ("", f"vec4 transition(vec2 at) {{ return {INK} + 0.0 * getToColor(at); }}"),
}


@pytest.mark.parametrize("host", HOSTS)
def test_every_dialect_and_version_can_include_it_all_twice(tmp_path, host):
    write(tmp_path, {"a.frag": (INCLUDES * 2).join(HOSTS[host])})
    assert near(render("a.frag", "--size", "4x4", cwd=tmp_path).getpixel((1, 1)), (204, 102, 51))


@pytest.mark.parametrize("path", LIBRARY, ids=lambda path: path.name)
def test_each_file_stands_alone_and_is_documented(tmp_path, path):
    write(tmp_path, {"a.frag": f'#include "luster/{path.name}"\nvoid main() {{ gl_FragColor = vec4(0.4); }}'})
    assert near(render("a.frag", "--size", "4x4", cwd=tmp_path).getpixel((1, 1)), (102, 102, 102))
    names = re.findall(r"^\w+ (?!luster_)(?:ease_(?:in_out|in|out)_)?(\w+)\(", path.read_text(), re.MULTILINE)
    page = (ROOT / "docs/includes.md").read_text()
    assert names and [name for name in names if f"`{name}" not in page] == []
