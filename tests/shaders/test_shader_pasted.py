"""Shader text from a web page or a word processor draws as the clean text does, or names the cause and the line."""

import pytest

from harness import near, open_picture, run, write

MAIN = "\nvoid main() { gl_FragColor = vec4(k, .4, .6, 1); }\n"
TOY = "\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(k, .4, .6, 1); }\n"


def uniform(comment, kind="float"):
    return f"\nuniform {kind} k; //{comment}" + MAIN.replace("(k,", "(vec4(k.x).x," if kind != "float" else "(k,")


def isf(default='0.2', name='"k"', kind="float"):
    return f'/*{{ "INPUTS": [\n  {{ "NAME": {name}, "TYPE": "{kind}", "DEFAULT": {default} }}\n]}}*/' + MAIN


def show(folder, text, status):
    write(folder, {"k.glsl": "const float k = .2;", **(text if isinstance(text, dict) else {"a.fs": text})})
    return run("render", "a.fs", "--size", "4x4", "-o", "out.png", cwd=folder, status=status).stderr


@pytest.mark.parametrize("text", [
    uniform(" = 0.2 [0, 1]").replace(" ", "\u00a0"),
    uniform(" = vec2( 0.2, 1 ) [0, 1]", "vec2").replace(" ", "\u2009\u200b"),
    ('#include "k.glsl"' + MAIN).replace(" ", "\u2003"),
    ("#iUniform float k = .2 in { 0, 1 }" + TOY).replace(" ", "\u202f"),
    (" " + isf()).replace(" ", "\u3000"),
    uniform(" = 0.2, the “gain” – in décibels"),
    uniform(" = 0.2 in décibels").encode("latin-1"),
    uniform(" = 0.2 " + "long " * 500),
    uniform(" = 0.2, 1; 0 is off", "vec2"),
    uniform(" = 0.2 0 is off", "vec3"),
    uniform(" = 0.2,1,0 0 to 1", "vec3"),
    uniform(" = 0.2 2D scale", "vec2"),
    uniform(" = vec2(0.2) 0 1", "vec2"),
], ids=range(13))
def test_the_result_is_that_of_clean_text(tmp_path, text):
    assert show(tmp_path, text, 0) == ""
    assert near(open_picture(tmp_path / "out.png").getpixel((0, 0)), (51, 102, 153))


@pytest.mark.parametrize("text, place, cause", [
    (uniform(" = 0,5 [0, 1]"), "a.fs:2", "decimal comma"),
    (uniform(" = vec2(0,5, 0,25)", "vec2"), "a.fs:2", "has 4 numbers, but a vec2 takes 2; a decimal comma"),
    (uniform(" = 1\u202f000"), "a.fs:2", "nothing between them"),
    (uniform(" = −0.5"), "a.fs:2", "(U+2212) is a typographic minus"),
    (uniform(" = “0.5”"), "a.fs:2", "curly quote"),
    (uniform("\xa0= 0.5").encode("latin-1"), "a.fs:2", "0xA0 is not UTF-8"),
    ("\nfloat\xa0k;".encode("latin-1") + MAIN.encode(), "a.fs:2", "0xA0 is not UTF-8"),
    ("\nfloat k = –1.;" + MAIN, "a.fs:2", "typographic minus"),
    ("\n#define k −1." + MAIN, "a.fs:2", "typographic minus"),
    ("\nfloat k；" + MAIN, "a.fs:2", "full-width character: type ;"),
    ("\n#include “k.glsl”" + MAIN, "a.fs:2", "curly quote"),
    ("\n#iChannel0 “self”" + TOY, "a.fs:2", "curly quote"),
    ("\n#iUniform float k = 0,5" + TOY, "a.fs:2", "decimal comma"),
    (isf(name="“k”"), "a.fs:2", "curly quote"),
    (isf(name='"k”'), "a.fs:2", "curly quote"),
    (isf().replace('"INPUTS"', "“INPUTS”"), "a.fs:1", "curly quote"),
    (isf("0,5"), "a.fs:2", "decimal comma"),
    (isf('"0,5"'), "a.fs:2", "decimal comma"),
    (isf("[0,5, 0,5]", kind="point2D"), "a.fs:2", "decimal comma"),
    (isf("−1"), "a.fs:2", "typographic minus"),
    (uniform("").encode("utf-16"), "a.fs:2", "UTF-16"),
    ({"a.fs": '#include "k.glsl"' + MAIN, "k.glsl": "float k;".encode("utf-16-be")}, "k.glsl:1", "UTF-16"),
    ({"a.fs": isf(), "a.vs": "void main() {}".encode("utf-16-be")}, "a.vs:1", "UTF-16"),
    (uniform(" = 0,5 0,5", "vec2"), "a.fs:2", "decimal comma"),
    (uniform(" = 1,5; 2,5 [0, 4]", "vec2"), "a.fs:2", "decimal comma"),
    (uniform(" = vec2(1,5; 2,5)", "vec2"), "a.fs:2", "decimal comma"),
    (uniform(" = 1 0.5 0", "vec3"), "a.fs:2", "part them with commas"),
    (uniform(" = 1 -0.5 0 the direction", "vec3"), "a.fs:2", "part them with commas"),
    (uniform(" = 1;0.5", "vec2"), "a.fs:2", "part them with commas"),
    (uniform(" = (1 .5 0 1)", "vec4"), "a.fs:2", "part them with commas"),
    ("\nuniform mat2 m; // = 0 1 1 0\nconst float k = 0.;" + MAIN, "a.fs:2", "part them with commas"),
    ("\nuniform float k = 0,5;" + MAIN, "a.fs:2", "decimal comma"),
    ("\nconst float k = vec2(0,5, 0,25).x;" + MAIN, "a.fs:2", "decimal comma"),
    (uniform(" = 0,5 [0, 1]", "vec2"), "a.fs:2", "decimal comma"),
], ids=range(34))
def test_a_mistyped_character_is_named(tmp_path, text, place, cause):
    log = show(tmp_path, text, 1)
    assert any(line.startswith(place + ": ") and cause in line for line in log.splitlines()), log


@pytest.mark.parametrize("comment, words", [
    (" = half", "the default of 'k' is not a literal"),
    (" = 0.2 [0, 1,5]", "[LOW, HIGH]; a decimal comma"),
    (" [−1, 1]", "typographic minus"),
    (" = 0.2 [1, 0]", "the range of 'k' is ignored"),
])
def test_a_comment_that_cannot_be_read_gets_a_warning(tmp_path, comment, words):
    log = show(tmp_path, uniform(comment), 0)
    assert log.startswith("a.fs:2: warning: ") and words in log, log


@pytest.mark.parametrize("text", [uniform(" = 0.2 [0, 1]"), isf()], ids=["comment", "isf"])
def test_save_to_source_keeps_odd_spaces(live, tmp_path, text):
    text = text.replace(" ", "\u00a0")
    session = live({"a.fs": text})
    session.step()
    session.command("set k=0.5")
    session.command("save-parameters")
    assert (tmp_path / "a.fs").read_text(encoding="utf-8") == text.replace("0.2", "0.5")
