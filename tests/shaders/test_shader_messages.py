"""Slips in shaders of any dialect get the user's own place and a hint."""

import json

import pytest

from harness import run, write

TOY = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }\n"
PLAIN = "void main() { gl_FragColor = vec4(1); }\n"
OPEN_BLOCK = "float whole() { return 1.; }\nfloat cut() {\n  if (true) { return 1.; }\n  return 2.;\n"
TWO_FAULTS = json.dumps({"renderpass": [{"type": "image", "code": "float a = one;\nfloat b = two;\n" + TOY}]})


@pytest.mark.parametrize("files, words", [
    ({"a.glsl": '#include "b.glsl"\n' + TOY, "b.glsl": OPEN_BLOCK}, "b.glsl:2: error: a '}' is missing"),
    ({"a.glsl": '#include "b.glsl"\n' + PLAIN, "b.glsl": OPEN_BLOCK}, "b.glsl:2: error: a '}' is missing"),
    ({"a.glsl": "\n" + TOY.replace("Image", "image")},
     "a.glsl:2: error: the shader has no entry point: should 'mainimage' be 'mainImage'?"),
    ({"a.glsl": "\nvoid mainImgae(out vec4 c, vec2 p) {\n c = vec4(iTime);\n}"}, "a.glsl:2: error: the shader has no"),
    ({"a.glsl": PLAIN.replace("main", "mian")}, "should 'mian' be 'main'?"),
    ({"a.glsl": "float helper() { return 1.; }"}, "a.glsl:1: error: the shader has no entry point: it needs"),
    ({"a.glsl": '#include "luster/nosie.glsl"\n' + TOY}, "did you mean 'luster/noise.glsl'?"),
    ({"a.glsl": '#include "noise.glsl"\n' + TOY}, "did you mean 'luster/noise.glsl'?"),
    ({"a.glsl": '\n#iVertex "file://v.glsl"\n' + TOY}, "a.glsl:2: error: #iVertex is not supported"),
    ({"a.glsl": '#iChannel0 "file://t.DDS"\n' + TOY, "t.DDS": b"DDS |\0"}, "t.DDS: error: "),
    ({"a.glsl": "\n#pragma glslify: f = require('./f')\n" + PLAIN}, "a.glsl:2: error: #pragma glslify is not"),
    ({"a.json": TWO_FAULTS}, "\na.json:2: in Image: "),
    ({"main.lua": "gfx.effect('bloom', {intensity = 'x'})"}, "'intensity' is of type float, but was given a string"),
    ({"main.lua": "gfx.load_shader('a.frag', 'a.vert')", "a.frag": PLAIN,
      "a.vert": "void main() { gl_Position = a_position; }"}, "seem to be swapped"),
], ids=range(14))
def test_a_slip_is_explained(tmp_path, files, words):
    write(tmp_path, files)
    log = run("render", next(iter(files)), "-o", "out.png", "--size", "8x4", cwd=tmp_path, status=1).stderr
    assert words in log, log


def test_an_image_of_an_unread_format_is_not_taken_for_a_second_shader(tmp_path):
    write(tmp_path, {"a.glsl": TOY, "b.tiff": b"II*\0\x08\0\0\0"})
    log = run("render", "a.glsl", "b.tiff", "-o", "out.png", cwd=tmp_path, status=1).stderr
    assert "b.tiff: error: TIFF files are not supported" in log
