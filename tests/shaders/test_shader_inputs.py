"""What reaches a shader of any dialect from the command line and from comments, and what is said of the rest."""

import pytest
from PIL import Image

from harness import near, open_picture, run, write

pytestmark = pytest.mark.drawing

RED, BLUE = (255, 0, 0), (0, 0, 255)
HALVES = "vec4 transition(vec2 p) { return p.x < 0.5 ? getFromColor(p) : getToColor(p); }"
ISF_FILTER = """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
void main() { gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy); }"""
TOY = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(0.5)); }"


@pytest.fixture
def show(tmp_path):
    """Gives the pixels at the left and right of a shader's picture, and the log."""
    Image.new("RGB", (3, 5), RED).save(tmp_path / "red.png")
    Image.new("RGB", (3, 5), BLUE).save(tmp_path / "blue.png")
    Image.frombytes("RGB", (2, 1), bytes(RED + BLUE)).save(tmp_path / "both.png")

    def result(text, *options):
        write(tmp_path, {"a.glsl": text, "a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"})
        log = run("render", "a.glsl", *options, "--size", "8x4", "-o", "out.png", cwd=tmp_path).stderr
        picture = open_picture(tmp_path / "out.png")
        return picture.getpixel((1, 1)), picture.getpixel((6, 1)), log
    return result


@pytest.mark.parametrize("text, options, left, right", [
    (HALVES, ["blue.png", "--set", "to=red.png"], BLUE, RED),
    (HALVES, ["blue.png", "--set", "from=red.png"], RED, BLUE),
    (ISF_FILTER, ["--set", "inputImage=blue.png", "--set", "inputImage=red.png"], RED, RED),
    (TOY, ["--set", "iChannel0=red.png"], RED, RED),
], ids=["second", "first", "isf", "shadertoy"])
def test_set_gives_a_sampler_an_image(show, text, options, left, right):
    *pixels, log = show(text, *options)
    assert near(pixels[0], left) and near(pixels[1], right) and "warning" not in log


def test_an_image_that_set_names_must_exist(tmp_path):
    write(tmp_path, {"a.glsl": TOY})
    log = run("render", "a.glsl", "--set", "iChannel0=gone.png", "-o", "o.png", cwd=tmp_path, status=1).stderr
    assert "gone.png: error: " in log


@pytest.mark.parametrize("text, options, words", [
    (HALVES, ["--set", "to=1"], "--set to=1 is ignored: it needs an image file"),
    ('#iChannel0 "self"\n' + TOY, ["--set", "iChannel0=red.png"], "takes no image file"),
    (TOY, ["a.obj"], "'a.obj' is ignored"),
    (TOY, ["red.png", "blue.png"], "'blue.png' is ignored"),
    ('/*{"ISFVSN": "2",\n"PASSES": [{"target": "a", "PERSISTANT": true}]}*/ void main() { gl_FragColor = vec4(1); }',
     [], "a.glsl:2: warning: unknown ISF pass key 'PERSISTANT' (did you mean 'PERSISTENT'?)"),
    ("\nuniform sampler2D t; // gone.png\nvoid main() { gl_FragColor = texture2D(t, v_uv); }", [],
     "a.glsl:2: warning: 'gone.png', the image for t, is missing"),
], ids=range(6))
def test_an_input_that_has_no_use_gets_one_warning(show, text, options, words):
    log = show(text, *options)[2]
    assert words in log and log.count("warning") == 1, log


@pytest.mark.parametrize("comment, options, left, right", [
    ("red.png", [], RED, RED),
    ("red.png", ["blue.png"], BLUE, BLUE),
    ("data/red.png", [], RED, RED),
    ("https://example.org/red.png?v=2", [], RED, RED),
    ("both.png?filtering=nearest", [], BLUE, BLUE),
    ("both.png?repeat=true&filtering=nearest", [], RED, BLUE),
])
def test_a_comment_names_a_samplers_image(show, comment, options, left, right):
    *pixels, log = show(f"uniform sampler2D u_texture; // {comment}\r\n"
                        "void main() { gl_FragColor = texture2D(u_texture, v_uv + 1.0); }", *options)
    assert near(pixels[0], left) and near(pixels[1], right) and "warning" not in log


@pytest.mark.parametrize("declaration, value, red", [
    ("varying vec4 v_position; varying vec2 v_texcoord;", "v_position.w * v_texcoord.x", 48),
    ("varying highp vec4 v_color, v_normal;", "v_normal.z", 255),
    ("uniform vec2 u_textureResolution;", "u_textureResolution.x / 15.0", 51),
])
def test_glslcanvas_files_may_declare_u_texture(show, declaration, value, red):
    left = show(f"{declaration} uniform sampler2D u_texture;\n"
                f"void main() {{ gl_FragColor = texture2D(u_texture, vec2(0.5)) * ({value}); }}", "red.png")[0]
    assert near(left, (red, 0, 0))
