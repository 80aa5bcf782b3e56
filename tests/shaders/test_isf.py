"""ISF 1 and 2: one small shader for each convention."""

import json

import pytest
from PIL import Image

from harness import ROOT, near, render, run, write

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
IMAGE = {"NAME": "inputImage", "TYPE": "image"}
ADD_A_TENTH = "gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rgb + vec3(0.1, 0, 0), 1);"
SUM = [{"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}]


def isf(body, **header):
    return f"/*{json.dumps({'ISFVSN': '2', **header})}*/\nvoid main() {{\n{body}\n}}\n"


def number(name, default):
    return {"NAME": name, "TYPE": "float", "DEFAULT": default}


@pytest.fixture
def show(tmp_path):
    """Renders a.fs at 8x4, beside quarters.png (red, green over blue, white), red.png and blue.png."""
    quarters = Image.new("RGB", (2, 2))
    quarters.putdata([RED, GREEN, BLUE, WHITE])
    quarters.save(tmp_path / "quarters.png")
    Image.new("RGB", (3, 5), RED).save(tmp_path / "red.png")
    Image.new("RGB", (3, 5), BLUE).save(tmp_path / "blue.png")

    def picture(text, *options):
        write(tmp_path, {"a.fs": text})
        return render("a.fs", *options, "--size", "8x4", cwd=tmp_path)
    return picture


def is_all(picture, color):
    return all(near(pixel, color) for pixel in picture.getdata())


def corners(picture):
    return [picture.getpixel(at)[:3] for at in ((0, 0), (7, 0), (0, 3), (7, 3))]


@pytest.mark.parametrize("at", ["isf_FragNormCoord", "vv_FragNormCoord", "gl_FragCoord.xy / RENDERSIZE"])
def test_coordinates_start_at_the_bottom_left(show, at):
    assert near(show(isf(f"gl_FragColor = vec4({at}, 0, 1);")).getpixel((0, 0)), (16, 223, 0))


def test_clock(show):
    text = isf("gl_FragColor = vec4(TIME, TIMEDELTA, float(FRAMEINDEX) / 5.0, 1) * step(1.0, DATE.y);")
    assert is_all(show(text, "--fps", 10, "--frame", 4), (102, 26, 204))


def test_inputs_have_their_types_and_defaults(show):
    inputs = [number("level", 0.2), {"NAME": "on", "TYPE": "bool", "DEFAULT": 1}, {"NAME": "go", "TYPE": "event"},
              {"NAME": "mode", "TYPE": "long", "VALUES": [1, 3], "DEFAULT": 3},
              {"NAME": "spot", "TYPE": "point2D", "DEFAULT": [0, 0.4]},
              {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0.6, 1]}]
    text = isf("if (on && !go && mode / 2 == 1) gl_FragColor = tint + vec4(level, spot.y, 0, 0);", INPUTS=inputs)
    assert is_all(show(text), (51, 102, 153))
    assert is_all(show(text, "--set", "level=1", "--set", "spot=0,0"), (255, 0, 153))


@pytest.mark.parametrize("name", ["filter", "smooth", "length", "texture", "sample", "progress"])
def test_an_input_may_have_a_name_that_means_something_elsewhere(show, name):
    text = isf(f"gl_FragColor = IMG_THIS_PIXEL(inputImage) * {name};", INPUTS=[IMAGE, number(name, 0.4)])
    assert is_all(show(text, "red.png"), (102, 0, 0))


@pytest.mark.parametrize("lookup", [
    "IMG_THIS_PIXEL(inputImage)", "IMG_THIS_NORM_PIXEL(inputImage)", "IMG_NORM_PIXEL(inputImage, isf_FragNormCoord)",
    "IMG_NORM_PIXEL(inputImage, isf_FragNormCoord, -100.0)", "IMG_PIXEL(inputImage, isf_FragNormCoord * 2.0)",
    "IMG_PIXEL(inputImage, gl_FragCoord.xy / RENDERSIZE * IMG_SIZE(inputImage))"])
def test_images_are_upright(show, lookup):
    assert corners(show(isf(f"gl_FragColor = {lookup};", INPUTS=[IMAGE]), "quarters.png")) == [RED, GREEN, BLUE, WHITE]


def test_a_filter_that_takes_its_image_to_be_the_outputs_size_gets_all_of_it(show):
    text = isf("gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy);", INPUTS=[IMAGE], PASSES=SUM)
    assert corners(show(text, "quarters.png")) == [RED, GREEN, BLUE, WHITE]


@pytest.mark.parametrize("size", ["IMG_SIZE(inputImage)", "_inputImage_imgRect.zw", "_inputImage_imgSize"])
def test_image_size(show, size):
    assert is_all(show(isf(f"gl_FragColor = vec4({size} / 5.0, 0, 1);", INPUTS=[IMAGE]), "red.png"), (153, 255, 0))


def test_a_filter_with_no_image_gets_a_test_picture(show):
    assert len(set(corners(show(isf("gl_FragColor = IMG_THIS_PIXEL(inputImage);", INPUTS=[IMAGE]))))) > 2


def test_input_image_is_first_wherever_it_is_listed(show):
    text = isf("gl_FragColor = IMG_THIS_PIXEL(inputImage) + 0.2 * IMG_THIS_PIXEL(mask);",
               INPUTS=[{"NAME": "mask", "TYPE": "image"}, IMAGE])
    assert is_all(show(text, "red.png", "blue.png"), (255, 0, 51))


def test_a_transition_sweeps_from_start_to_end(show):
    inputs = [{"NAME": "endImage", "TYPE": "image"}, {"NAME": "startImage", "TYPE": "image"}, number("progress", 0)]
    text = isf("gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), progress);", INPUTS=inputs)
    assert is_all(show(text, "red.png", "blue.png"), RED)
    assert show(text, "red.png", "blue.png", "--fps", 1, "--frame", 1).getpixel((0, 0))[2] > 20
    assert is_all(show(text, "red.png", "blue.png", "--set", "progress=0.8"), (51, 0, 204))


def test_audio_is_as_wide_as_its_max(show):
    text = isf("gl_FragColor = vec4(0, 0, IMG_SIZE(bands).x / 5.0, 1);",
               INPUTS=[{"NAME": "bands", "TYPE": "audioFFT", "MAX": 4}])
    assert is_all(show(text), (0, 0, 204))


@pytest.mark.parametrize("imported", [{"art": {"PATH": "quarters.png"}}, [{"NAME": "art", "PATH": "quarters.png"}]])
def test_imported_images(show, imported):
    picture = show(isf("gl_FragColor = IMG_THIS_PIXEL(art);", IMPORTED=imported))
    assert corners(picture) == [RED, GREEN, BLUE, WHITE]


def test_a_missing_import_warns_and_is_taken_in_when_it_appears(live, tmp_path):
    session = live({"a.fs": isf("gl_FragColor = IMG_THIS_PIXEL(art);", IMPORTED={"art": {"PATH": "art.png"}})})
    session.step()
    assert session.errors() == [] and session.log.count("'art.png' is missing") == 1
    Image.new("RGB", (2, 2), GREEN).save(tmp_path / "art.png")
    session.step(2)
    assert is_all(session.picture(), GREEN)


@pytest.mark.parametrize("options, blue", [((), 51), (("--set", "rows=3"), 153)])
def test_pass_sizes(show, options, blue):
    text = isf("gl_FragColor = PASSINDEX == 0 ? vec4(RENDERSIZE.x / 5.0)"
               " : vec4(IMG_THIS_PIXEL(small).r, RENDERSIZE.x / 10.0, IMG_SIZE(small).y / 5.0, 1);",
               INPUTS=[number("rows", 1)], PASSES=[{"TARGET": "small", "WIDTH": "$WIDTH/4", "HEIGHT": "$rows"}, {}])
    assert is_all(show(text, *options), (102, 204, blue))


@pytest.mark.parametrize("is_float, level", [(True, 204), (False, 51)])
def test_only_a_float_buffer_keeps_values_over_one(show, is_float, level):
    text = isf("gl_FragColor = PASSINDEX == 0 ? vec4(4) : IMG_THIS_PIXEL(big) / 5.0;",
               PASSES=[{"TARGET": "big", "FLOAT": is_float}, {}])
    assert is_all(show(text), (level, level, level))


def test_a_pass_with_no_target_still_counts(show):
    assert is_all(show(isf("gl_FragColor = vec4(float(PASSINDEX) / 5.0);", PASSES=[{}, {}, {}])), (102, 102, 102))


@pytest.mark.parametrize("header, red", [
    ({"PASSES": SUM}, 102),
    ({"PASSES": [{"TARGET": "sum", "FLOAT": True}]}, 26),
    ({"PASSES": [{"TARGET": "sum"}], "PERSISTENT_BUFFERS": ["sum"]}, 102),
    ({"PASSES": [{"TARGET": "sum"}], "PERSISTENT_BUFFERS": {"sum": {"WIDTH": 1, "FLOAT": True}}}, 102),
    ({"PASSES": SUM + [{"TARGET": "sum"}]}, 204)])
def test_only_a_persistent_buffer_lasts(show, header, red):
    assert is_all(show(isf(ADD_A_TENTH, **header), "--frame", 3), (red, 0, 0))


def test_feedback_outlives_an_edit_but_not_a_restart(live):
    session = live({"a.fs": isf(ADD_A_TENTH, PASSES=SUM)})
    session.step(4)
    session.save("a.fs", isf(ADD_A_TENTH.replace("0.1, 0", "0, 0.2"), PASSES=SUM))
    session.step()
    assert is_all(session.picture(), (102, 51, 0))
    session.command("restart")
    session.step()
    assert is_all(session.picture(), (0, 51, 0))


@pytest.mark.parametrize("prefix", ["isf", "vv"])
def test_the_vertex_shader_beside_it(show, tmp_path, prefix):
    declaration = "#if __VERSION__ <= 120\nvarying vec2 turned;\n#else\n%s vec2 turned;\n#endif\n"
    body = f"void main() {{ {prefix}_vertShaderInit(); turned = one - {prefix}_FragNormCoord; }}"
    write(tmp_path, {"a.vs": "\ufeff" + declaration % "out" + body})
    text = isf("gl_FragColor = IMG_NORM_PIXEL(inputImage, turned);", INPUTS=[IMAGE, number("one", 1)])
    picture = show(text.replace("void", declaration % "in" + "void"), "quarters.png")
    assert corners(picture) == [WHITE, BLUE, GREEN, RED]


def test_a_file_as_people_save_it(tmp_path):
    text = ('\ufeff// Title\n/*\n{\n"DESCRIPTION": "two\nlines",\n'
            '"INPUTS": [{"NAME": "level", "type": "float", "DEFAULT": "0.4",},],\n}\n*/\n'
            "void main() { gl_FragColor = vec4(level); }\n")
    write(tmp_path, {"mon été/A B.FS": text.replace("\n", "\r\n")})
    assert is_all(render("mon été/A B.FS", "--size", "8x4", cwd=tmp_path), (102, 102, 102))


@pytest.mark.parametrize("entry, words", [
    ('"INPUTS": [{"NAME": "a" "TYPE": "float"}]', "not valid JSON"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "flaot"}]', "'flaot'"),
    ('"INPUTS": [{"NAME": "a b", "TYPE": "float"}]', "not a valid GLSL name"),
    ('"INPUTS": [{"NAME": "a"}]', "no TYPE"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "bool"}, {"NAME": "a", "TYPE": "bool"}]', "named twice"),
    ('"PASSES": {}', "must be a list"),
    ('"PASSES": [{"TARGET": "a", "WIDTH": "$WIDHT/2"}]', "'$WIDHT'")])
def test_a_fault_in_the_header_has_its_line(tmp_path, entry, words):
    write(tmp_path, {"a.fs": '\r\n/*{\r\n"ISFVSN": "2",\r\n' + entry + "\r\n}*/\r\nvoid main() {}"})
    log = run("render", "a.fs", "-o", "a.png", cwd=tmp_path, status=1).stderr
    assert "a.fs:4: error: " in log and words in log


@pytest.mark.parametrize("files, place", [
    ({"a.fs": isf("\ngl_FragColor = absent;", INPUTS=[IMAGE], PASSES=SUM)}, "a.fs:4:"),
    ({"a.fs": isf(""), "a.vs": "void main() {\nisf_vertShaderInit();\nabsent = 1;\n}"}, "a.vs:3:")])
def test_a_fault_in_the_code_has_its_line(tmp_path, files, place):
    write(tmp_path, files)
    log = run("render", "a.fs", "-o", "a.png", cwd=tmp_path, status=1).stderr
    assert place in log and "absent" in log


@pytest.mark.parametrize("text", [
    '/*{"pixelRatio": 1}*/\nconst float DATE = 0.4;\nvoid main() { gl_FragColor = vec4(DATE); }',
    '/*{"INPUTS": []}*/\nuniform float TIME; // = 0.4\nvoid main() { gl_FragColor = vec4(TIME); }'])
def test_a_plain_shader_that_starts_with_json_stays_plain(show, text):
    assert is_all(show(text), (102, 102, 102))


def test_the_example_moves_and_takes_its_colours():
    def frame(*options):
        return render(ROOT / "shaders/examples/silk.fs", "--size", "96x54", "--fps", 1, *options)
    assert frame() != frame("--frame", 2)
    red, green, _, _ = frame("--set", "warm=0,1,0,1", "--set", "cool=0,1,0,1").getextrema()
    assert red[1] < 10 and green[1] > 150


def test_an_int_input_is_a_long(show):
    text = isf("gl_FragColor = vec4(steps % 4 == 3, 0, 0, 1);", INPUTS=[{"NAME": "steps", "TYPE": "int", "DEFAULT": 7}])
    assert is_all(show(text), RED)


def test_the_later_of_two_macros_wins(show):
    assert is_all(show(isf("#define A 0.0\nfloat r = A;\n#define A 1.0\ngl_FragColor = vec4(r, A, 0, 1);")), GREEN)


@pytest.mark.parametrize("storage", ["varying", "out"])
def test_either_stage_may_declare_the_coordinate_itself(show, tmp_path, storage):
    write(tmp_path, {"a.vs": f"{storage} vec2 isf_FragNormCoord;\nvoid main() {{ isf_vertShaderInit(); }}"})
    text = isf("gl_FragColor = IMG_THIS_PIXEL(inputImage);", INPUTS=[IMAGE])
    text = text.replace("void main", "varying vec2 isf_FragNormCoord;\nvoid main")
    assert corners(show(text, "quarters.png")) == [RED, GREEN, BLUE, WHITE]


def test_a_vertex_shader_for_another_host_gets_a_warning(tmp_path):
    write(tmp_path, {"a.fs": isf("gl_FragColor = vec4(1);"),
                     "a.vs": "attribute vec4 corner;\nvoid main() { gl_Position = corner; }"})
    log = run("render", "a.fs", "--size", "8x4", "-o", "out.png", cwd=tmp_path).stderr
    assert "a.vs: warning: this never calls isf_vertShaderInit()" in log
