"""gl-transitions: one small shader for each convention."""

import pytest
from PIL import Image

from harness import ROOT, near, render, run, write

FADE = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }\n"
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture
def show(tmp_path):
    """Renders a.glsl at 8x4, from red over green to blue."""
    halves = Image.new("RGB", (8, 4), GREEN)
    halves.paste(RED, (0, 0, 8, 2))
    halves.save(tmp_path / "from.png")
    Image.new("RGB", (2, 2), BLUE).save(tmp_path / "to.png")

    def picture(text, *options):
        write(tmp_path, {"a.glsl": text})
        return render("a.glsl", "from.png", "to.png", *options, "--size", "8x4", cwd=tmp_path)
    return picture


def test_it_starts_at_the_first_picture_upright_and_sweeps(show):
    start = show(FADE)
    assert near(start.getpixel((0, 0)), RED) and near(start.getpixel((0, 3)), GREEN)
    assert show(FADE, "--fps", 1, "--frame", 1).getpixel((0, 0))[2] > 20
    assert near(show(FADE, "--set", "progress=0.8").getpixel((0, 0)), (51, 0, 204))


def test_coordinates_and_ratio(show):
    assert near(show("vec4 transition(vec2 p) { return vec4(p, ratio / 5.0, 1); }").getpixel((0, 0)), (16, 223, 102))


def test_defaults_from_comments_with_a_bom_and_crlf(show):
    text = ("\ufeffuniform float a, b; // = 0.2\r\nuniform ivec2 n /* = ivec2(2) */;\r\nuniform bool on; // = true\r\n"
            "vec4 transition(vec2 uv) { return vec4(a + b, float(n.y) / 10.0, float(on), 1); }\r\n")
    assert near(show(text).getpixel((0, 0)), (102, 51, 255))


def test_the_hosts_names_may_be_reused_inside_functions(show):
    text = ("vec4 part(vec4 from, float progress) { return from * progress; }\n"
            "vec4 transition(vec2 uv) { vec4 to = getToColor(uv); float ratio = 0.4; return part(to, ratio); }")
    assert near(show(text).getpixel((0, 0)), (0, 0, 102))


def test_another_sampler_takes_the_third_image(show):
    text = "uniform sampler2D luma;\nvec4 transition(vec2 uv) { return texture2D(luma, uv); }"
    assert near(show(text, "from.png").getpixel((0, 3)), GREEN)


def test_a_plain_shader_may_have_a_function_of_that_name(show):
    text = "const float ratio = 0.4;\nvec4 transition(vec2 uv) { return vec4(ratio); }\n"
    assert near(show(text + "void main() { gl_FragColor = transition(v_uv); }").getpixel((0, 0)), (102, 102, 102))


def test_a_helper_named_main_image_does_not_make_it_shadertoys(show):
    text = "vec4 mainImage(vec2 uv) { return getToColor(uv); }\nvec4 transition(vec2 uv) { return mainImage(uv); }"
    assert near(show(text).getpixel((0, 0)), BLUE)


def test_a_port_to_shadertoy_stays_shadertoys(show):
    text = ("#define getFromColor(uv) vec4(0, 1, 0, 1)\nvec4 transition(vec2 uv) { return getFromColor(uv); }\n"
            "void mainImage(out vec4 color, vec2 at) { color = transition(at / iResolution.xy); }")
    assert near(show(text).getpixel((0, 0)), GREEN)


def test_a_fault_has_its_line(tmp_path):
    write(tmp_path, {"a.glsl": "\nvec4 transition(vec2 uv) {\n  return absent;\n}\n"})
    log = run("render", "a.glsl", "-o", "a.png", cwd=tmp_path, status=1).stderr
    assert "a.glsl:3:" in log and "absent" in log


def test_a_sketch_goes_from_its_own_picture_to_a_texture(live):
    session = live({"main.lua": """
        local blue = gfx.new_texture(1, 1, { pixels = "\\0\\0\\255\\255" })
        function draw()
          gfx.clear(1, 0, 0)
          gfx.effect("fade.glsl", { to = blue, progress = 0.2 })
        end""", "fade.glsl": FADE})
    session.step()
    assert near(session.picture().getpixel((5, 5)), (204, 0, 51))


def test_the_example_joins_its_two_pictures(show):
    text = (ROOT / "shaders/examples/honeycomb.glsl").read_text()
    assert all(near(pixel, BLUE) for pixel in show(text, "--set", "progress=1").getdata())
    assert all(near(a, b) for a, b in zip(show(text).getdata(), show(FADE).getdata()))
    assert len(set(show(text, "--set", "progress=0.4").getdata())) > 4
