"""The conventions of The Book of Shaders and glslViewer."""

import pytest
from PIL import Image

from harness import ROOT, near, render, run, write

# Covers the middle of the picture, at z = 0 and facing the camera.
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1 4//1\n"
MAPPED_SQUARE = SQUARE.split("f ")[0] + "vt 0.2 0.6\nf 1/1/1 2/1/1 3/1/1 4/1/1\n"
# The camera is 1.05 * sqrt(2) / sin(22.5 degrees) away from it.
DISTANCE = 3.8803
MIDDLE, CORNER = (20, 10), (0, 0)
COUNTER = """uniform sampler2D u_doubleBuffer0;
varying vec2 v_texcoord;
void main() {
  gl_FragColor = vec4(texture2D(u_doubleBuffer0, v_texcoord).rgb, 1.0);
#ifdef DOUBLE_BUFFER_0
  gl_FragColor.r += 0.1;
#endif
}
"""


def shader(declarations, color, **passes):
    branches = "".join(f"#ifdef {name}\n  color = vec4({value});\n#endif\n" for name, value in passes.items())
    return (f"{declarations}\nvoid main() {{\n  vec4 color = vec4({color}, 1.0);\n{branches}"
            "  gl_FragColor = color;\n}\n")


@pytest.fixture
def show(tmp_path):
    def picture(text, *arguments, **files):
        write(tmp_path, {"a.frag": text, **{name.replace("_", "."): data for name, data in files.items()}})
        return render("a.frag", *arguments, "--size", "40x20", cwd=tmp_path)
    return picture


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_texcoord_covers_the_screen_from_the_bottom_left(show, saved):
    picture = show(saved(shader("varying vec2 v_texcoord;", "v_texcoord, 0.2")))
    assert near(picture.getpixel((9, 4)), (9.5 / 40 * 255, 15.5 / 20 * 255, 51))


def test_time_frame_and_date(show):
    text = shader("uniform float u_time; uniform int u_frame; uniform vec4 u_date;",
                  "u_time, float(u_frame) / 10.0, u_date.x > 1969.0 && u_date.y < 12.0")
    assert near(show(text, "--fps", 10, "--frame", 4).getpixel(MIDDLE), (102, 102, 255))


def test_the_hosts_macros_are_defined_for_includes_too(show, tmp_path):
    write(tmp_path, {"far/lygia/ink.glsl": "#if GLSLVIEWER >= 300 && defined(PLATFORM_LINUX)\n#define INK 0.4\n#endif"})
    assert near(show(shader('#include "lygia/ink.glsl"', "vec3(INK)"), "-I", "far").getpixel(MIDDLE), (102, 102, 102))


def test_images_go_by_number_and_have_resolutions(show, tmp_path):
    Image.new("RGB", (3, 5), (200, 0, 0)).save(tmp_path / "first.png")
    second = Image.new("RGB", (51, 2), (0, 60, 0))
    second.paste((0, 120, 0), (0, 0, 51, 1))
    second.save(tmp_path / "second.png")
    text = shader("uniform sampler2D u_tex1, u_tex0; uniform vec2 u_tex1Resolution;",
                  "texture2D(u_tex0, vec2(0.5)).r, texture2D(u_tex1, vec2(0.5, 1.75)).g, u_tex1Resolution.x / 255.0")
    assert near(show(text, "first.png", "second.png").getpixel(MIDDLE), (200, 120, 51))


def test_a_missing_image_gets_a_picture(show):
    text = shader("uniform sampler2D u_tex0; varying vec2 v_texcoord;", "texture2D(u_tex0, v_texcoord).rgb")
    assert len(show(text).getcolors(800)) > 50


def test_buffers_run_in_order_and_hold_any_float_unblended(show):
    text = shader("uniform sampler2D u_buffer0, u_buffer1;\n#define AT(buffer) texture2D(buffer, vec2(0.5))",
                  "AT(u_buffer1).rgb", BUFFER_1="AT(u_buffer0).rgb / vec3(1000.0, -1.0, 1.0), 0.0",
                  BUFFER_0="400.0, -0.2, 0.6, 0.0")
    assert near(show(text).getpixel(MIDDLE), (102, 51, 153))


@pytest.mark.parametrize("comment, size", [("// 16x6", (16, 6)), ("// 0.5", (20, 10)), ("// 2", (80, 40)),
                                           ("// 2D waves", (40, 20)), ("", (40, 20))])
def test_a_comment_sizes_a_buffer(show, comment, size):
    text = shader(f"uniform sampler2D u_buffer0; {comment}\nuniform vec2 u_resolution, u_buffer0Resolution;",
                  "texture2D(u_buffer0, vec2(0.5)).rg, u_buffer0Resolution.x / 255.0",
                  BUFFER_0="u_resolution / 255.0, 0.0, 1.0")
    assert near(show(text).getpixel(MIDDLE), (*size, size[0]), 0)


def test_postprocessing_reads_the_scene(show):
    text = shader("uniform sampler2D u_scene; varying vec2 v_texcoord;", "v_texcoord, 0.2",
                  POSTPROCESSING="texture2D(u_scene, v_texcoord).bgra")
    assert near(show(text).getpixel((9, 4)), (51, 15.5 / 20 * 255, 9.5 / 40 * 255))


def test_a_macro_that_the_file_defines_is_no_pass(show):
    text = shader("#define POSTPROCESSING\nuniform sampler2D u_scene;", "vec3(0.0)",
                  POSTPROCESSING="0.4, textureSize(u_scene, 0).x == 40, 0.2, 1.0")
    assert near(show(text).getpixel(MIDDLE), (102, 0, 51))


def test_feedback_survives_an_edit_and_restart_clears_it(live):
    session = live({"a.frag": COUNTER})
    session.step(3)
    session.save("a.frag", COUNTER.replace(".r += 0.1", ".g += 0.2"))
    session.step()
    assert near(session.picture().getpixel(MIDDLE), (77, 51, 0))
    session.command("restart")
    session.step()
    assert near(session.picture().getpixel(MIDDLE), (0, 51, 0))


def test_an_error_in_one_pass_names_its_line(tmp_path):
    write(tmp_path, {"a.frag": COUNTER.replace("0.1", "oops")})
    log = run("render", "a.frag", "-o", "out.png", cwd=tmp_path, status=1).stderr
    assert "a.frag:6: error" in log and "oops" in log


def test_too_many_buffers_are_refused(tmp_path):
    write(tmp_path, {"a.frag": "".join(f"#ifdef BUFFER_{n}\nuniform sampler2D u_buffer{n};\n#endif\n"
                                       for n in range(70)) + "void main() {}"})
    assert "the limit is 64" in run("render", "a.frag", "-o", "out.png", cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("comment, options, green", [("", (), 102), ("// = vec3(0, 5, 0)", (), 51),
                                                     ("", ("--set", "u_light=0,15,0"), 153)])
def test_the_light_has_a_default(show, comment, options, green):
    text = shader(f"uniform vec3 u_light; {comment}\nuniform vec3 u_lightColor;",
                  "u_lightColor.r * 0.2, u_light.y / 25.0, 0.0")
    assert near(show(text, *options).getpixel(MIDDLE), (51, green, 0))


def test_a_model_has_a_vec4_position_normals_and_a_camera(show):
    text = shader("varying vec4 v_position; varying vec3 v_normal; uniform vec3 u_camera;",
                  "v_position.w * 0.2, v_normal.z * 0.4, u_camera.z / 10.0")
    picture = show(text, "m.obj", m_obj=SQUARE)
    assert near(picture.getpixel(MIDDLE), (51, 102, DISTANCE * 25.5)) and near(picture.getpixel(CORNER), (0, 0, 0))


@pytest.mark.parametrize("model, color", [(SQUARE, (0, 0, 102)), (MAPPED_SQUARE, (51, 153, 0))])
def test_macros_follow_the_models_attributes(show, model, color):
    text = shader("varying vec2 v_texcoord;", "0.0, 0.0, 0.4", MODEL_VERTEX_TEXCOORD="v_texcoord, 0.0, 1.0",
                  MODEL_VERTEX_COLOR="1.0")
    assert near(show(text, "m.obj", m_obj=model).getpixel(MIDDLE), color)


@pytest.mark.parametrize("matrix", ["u_modelViewProjectionMatrix", "u_projectionMatrix * u_viewMatrix * u_modelMatrix"])
def test_a_vertex_shader_moves_the_model(show, matrix):
    vertex = ("uniform mat4 u_modelViewProjectionMatrix, u_projectionMatrix, u_viewMatrix, u_modelMatrix;\n"
              "uniform mat3 u_normalMatrix; attribute vec4 a_position; attribute vec3 a_normal;\n"
              "attribute vec2 a_texcoord; varying vec3 ink;\nvoid main() {\n"
              "  ink = vec3(a_texcoord, 0.4 * (u_normalMatrix * a_normal).z);\n"
              f"  gl_Position = {matrix} * (a_position + vec4(2.0, 0.0, 0.0, 0.0));\n}}")
    picture = show(shader("varying vec3 ink;", "ink"), "a.vert", "m.obj", a_vert=vertex, m_obj=MAPPED_SQUARE)
    assert near(picture.getpixel((32, 10)), (51, 153, 102)) and near(picture.getpixel(MIDDLE), (0, 0, 0))


def test_the_shadow_map_leaves_the_model_lit(show):
    text = shader("uniform sampler2D u_lightShadowMap; varying vec4 v_lightCoord; varying vec4 v_position;",
                  "vec3(0.4) * step(v_lightCoord.z / v_lightCoord.w, texture2D(LIGHT_SHADOWMAP, v_lightCoord.xy).r)")
    assert near(show(text, "m.obj", m_obj=SQUARE).getpixel(MIDDLE), (102, 102, 102))


def test_the_background_lies_behind_the_model(show):
    picture = show(shader("", "0.8, 0.4, 0.2", BACKGROUND="0.2, 0.4, 0.6, 1.0"), "m.obj", m_obj=SQUARE)
    assert near(picture.getpixel(MIDDLE), (204, 102, 51)) and near(picture.getpixel(CORNER), (51, 102, 153))


def test_postprocessing_has_the_scenes_depth_and_camera(show):
    text = shader("uniform sampler2D u_sceneDepth; uniform float u_cameraNearClip, u_cameraFarClip, u_cameraDistance;\n"
                  "varying vec2 v_texcoord;\n#define DEPTH texture2D(u_sceneDepth, v_texcoord).r", "vec3(0.0)",
                  POSTPROCESSING="0.1 / mix(1.0 / u_cameraNearClip, 1.0 / u_cameraFarClip, DEPTH), "
                  "u_cameraDistance / 10.0, DEPTH == 1.0, 1.0")
    picture = show(text, "m.obj", m_obj=SQUARE)
    assert near(picture.getpixel(MIDDLE), (DISTANCE * 25.5, DISTANCE * 25.5, 0))
    assert near(picture.getpixel(CORNER), (255, DISTANCE * 25.5, 255))


def test_postprocessing_has_normals_positions_and_scene_buffers(show):
    text = shader("uniform sampler2D u_sceneNormal, u_scenePosition, u_sceneBuffer0; varying vec2 v_texcoord;\n"
                  "#define AT(buffer) texture2D(buffer, v_texcoord)", "vec3(0.0)", SCENE_BUFFER_0="0.6, 0.0, 0.0, 0.0",
                  POSTPROCESSING="AT(u_sceneNormal).z * 0.2, AT(u_scenePosition).z / -10.0, AT(u_sceneBuffer0).r, 1.0")
    assert near(show(text, "m.obj", m_obj=SQUARE).getpixel(MIDDLE), (51, DISTANCE * 25.5, 153))


def sketch(folder, text, drawing):
    write(folder, {"a.frag": text, "main.lua": f"function draw() {drawing} end"})
    return render("main.lua", "--size", "40x20", cwd=folder).getpixel(MIDDLE)


def test_as_an_effect_the_first_image_is_the_picture_so_far(tmp_path):
    text = shader("uniform sampler2D u_tex0; varying vec2 v_texcoord;", "texture2D(u_tex0, v_texcoord).bgr")
    assert near(sketch(tmp_path, text, "gfx.clear(0.8, 0.4, 0.2) gfx.effect('a.frag')"), (51, 102, 204))


def test_a_scripts_own_light_gets_no_default(tmp_path):
    assert near(sketch(tmp_path, shader("uniform vec3 u_light;", "u_light + 0.2"), "gfx.effect('a.frag')"), (51,) * 3)


def test_the_example_is_colourful_and_moves():
    first, later = (render(ROOT / "shaders/examples/ink.frag", "--size", "64x36", "--frame", n) for n in (0, 8))
    assert len(first.getcolors(64 * 36)) > 1000 and first.tobytes() != later.tobytes()
