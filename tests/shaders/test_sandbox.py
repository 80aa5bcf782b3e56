"""The conventions of GLSL Sandbox."""

import pytest
from PIL import Image

from harness import ROOT, near, render, run, write

HEAD = "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform float time;\nuniform vec2 mouse, resolution;\n"
COUNTER = HEAD + """uniform sampler2D backbuffer;
void main() {
  gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution);
  gl_FragColor.r += 0.2;
}
"""


def pixel(folder, text, *arguments):
    write(folder, {"a.frag": text})
    return render("a.frag", *arguments, "--size", "40x20", cwd=folder).getpixel((24, 4))


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_time_mouse_and_resolution(tmp_path, saved):
    text = HEAD + "void main() { gl_FragColor = vec4(time, mouse.y, resolution.x / 255.0, 1.0); }"
    assert near(pixel(tmp_path, saved(text), "--fps", 10, "--frame", 2), (51, 128, 40))


def test_the_surface_is_centred_and_one_high(tmp_path):
    text = ("varying vec2 surfacePosition; uniform vec2 surfaceSize;\n"
            "void main() { gl_FragColor = vec4(surfacePosition, surfaceSize.x / 5.0, 1.0); }")
    assert near(pixel(tmp_path, text), (4.5 / 20 * 255, 5.5 / 20 * 255, 102))


def test_alpha_is_ignored(tmp_path):
    text = HEAD + "void main() { gl_FragColor = vec4(0.8, 0.4, 0.2, 0.0); }"
    assert near(pixel(tmp_path, text, "--transparent"), (204, 102, 51, 255))


def test_a_smoothstep_with_equal_edges_is_a_step(tmp_path):
    text = HEAD + ("void main() {\n  vec2 step = gl_FragCoord.xy;\n"
                   "  gl_FragColor = vec4(0.2 + 0.4 * smoothstep(20.0, 20.0, step), 0.4, 1.0);\n}")
    assert near(pixel(tmp_path, text), (153, 51, 102))


def test_a_ported_shadertoy_shader_keeps_its_own_main(tmp_path):
    text = HEAD + ("#define iTime time\n#define iResolution resolution\n"
                   "void mainImage(out vec4 o, in vec2 at) { o = vec4(at / iResolution, iTime, 1.0); }\n"
                   "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }")
    assert near(pixel(tmp_path, text, "--fps", 5, "--frame", 1), (24.5 / 40 * 255, 15.5 / 20 * 255, 51))


@pytest.mark.parametrize("name", ["backbuffer", "bb", "texture"])
def test_a_sampler_of_any_name_reads_the_last_frame(tmp_path, name):
    assert near(pixel(tmp_path, COUNTER.replace("backbuffer", name), "--frame", 2), (153, 0, 0))


def test_a_named_image_takes_such_a_samplers_place(tmp_path):
    Image.new("RGB", (2, 2), (10, 90, 30)).save(tmp_path / "a.png")
    assert near(pixel(tmp_path, COUNTER.replace("backbuffer", "photo"), "a.png", "--frame", 2), (61, 90, 30))


def test_the_last_frame_is_clamped_bytes(tmp_path):
    text = COUNTER.replace(".r += 0.2", ".r += time == 0.0 ? 5.0 : -0.6")
    assert near(pixel(tmp_path, text, "--frame", 1), (102, 0, 0))


def test_feedback_survives_an_edit_and_restart_clears_it(live):
    session = live({"a.frag": COUNTER})
    session.step(3)
    session.save("a.frag", COUNTER.replace(".r +=", ".g +="))
    session.step()
    assert near(session.picture().getpixel((5, 5)), (153, 51, 0))
    session.command("restart")
    session.step()
    assert near(session.picture().getpixel((5, 5)), (0, 51, 0))


def test_an_error_names_its_line(tmp_path):
    write(tmp_path, {"a.frag": COUNTER.replace("0.2", "oops")})
    assert "a.frag:9: error" in run("render", "a.frag", "-o", "out.png", cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("declarations, setting, red", [
    ("uniform float time;", "", 0),
    ("uniform float time; uniform vec2 resolution; varying vec2 v_uv;", "", 0),
    ("uniform float time; uniform vec2 resolution;", "", 51),
    ("uniform float time; uniform vec2 resolution;", "shader:set('time', 0.6)", 153),
], ids=["one name", "luster's names", "sandbox", "set by the script"])
def test_in_a_sketch(tmp_path, declarations, setting, red):
    write(tmp_path, {"a.frag": declarations + "\nvoid main() { gl_FragColor = vec4(time, 0.4, 0.0, 1.0); }",
                     "main.lua": f"local shader = gfx.load_shader('a.frag') {setting}\n"
                                 "function draw() gfx.shader(shader) gfx.rect(0, 0, 4, 8) end"})
    picture = render("main.lua", "--size", "8x8", "--fps", 5, "--frame", 1, cwd=tmp_path)
    assert near(picture.getpixel((2, 2)), (red, 102, 0)) and not near(picture.getpixel((6, 2)), (red, 102, 0))


def test_the_example_has_green_light_in_its_sky():
    sky = render(ROOT / "shaders/examples/aurora.frag", "--size", "64x36", "--frame", 1).crop((0, 0, 64, 22))
    assert sum(green > 120 and green > 2 * red for red, green, _, _ in sky.getdata()) > 50
