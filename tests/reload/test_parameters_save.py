"""Save to source: the files are compared byte for byte. In a case's text, «old|new» marks what must change."""

import json
import os
import re

import pytest

from harness import write
from parameters import FRAGMENT, listed, resave, shown, started, tune

MAIN = "\nvoid main() { gl_FragColor = vec4(0.5); }\n"
SLIDER = 'param.slider("a", 1, 0, 4)\n'


def version(text, side):
    return re.sub("«(.*?)[|](.*?)»", lambda match: match[side], text, flags=re.S)


def check_save(live, files, *assignments):
    session = started(live, {name: version(text, 1) for name, text in files.items()})
    tune(session, *assignments)
    tuned = listed(session)
    answer = session.command("save-parameters")
    assert answer["refused"] == [] and len(answer["saved"]) == len(assignments)
    assert {name: (session.folder / name).read_bytes() for name in files} == {
        name: version(text, 2).encode() for name, text in files.items()}
    session.step()
    assert session.errors() == [] and listed(session) == listed(session, "default")
    assert all(listed(session)[name] == pytest.approx(value, abs=0.002) for name, value in tuned.items())
    return session


LUA_CASES = [
    ('param.slider("$", «1|2.5», 0, 4)', "2.5"),
    ('param.slider("$", «1|2», 0, 4)', "2"),
    ('param.slider("$", «1.50|2.0», 0, 4)', "2"),
    ("param.slider('$', «- .5|0.000125», -1, 1)", "0.000125"),
    ('param.slider("$", «1e3|-1200.0», -1e4, 1e4)', "-1200"),
    ('param . slider ( -- "$", 9,\n  [[$]], --[=[ 7, ]=]\n  «0x10|3» , 0, 40, 1)', "3"),
    ('x = param.slider("$", «1|2», 0, 4) + param.slider("$", «1|2», 0, 4) -- param.slider("$", 1, 0, 4)', "2"),
    ('x = [[param.toggle("$", true)]] .. \'param.toggle("$", true)\' param.toggle("$", «true|false»)', "false"),
    ('local knob, p = param.slider, param\nknob("$", «1|3», 0, 4) p.slider("$", «1|3», 0, 4)', "3"),
    ('local ui = { slider = type } ui.slider("$", 1, 2) param.slider("$", «1|3», 0, 4)', "3"),
    ('param.color("$", "«#fa6e6a|#336699»")', "#369"),
    ("param.color('$', '«#FA6E6A80|#AABBCCDD»')", "#aabbccdd"),
    ('param.color("$", "«#c84|#369»")', "#336699"),
    ('param.color("$", "«#c84|#123456»")', "#123456"),
    ('param.color("$", «"#c84"|{2, 0.5, 0}»)', "2,0.5,0"),
    ('param.color("$", "«#cc8844|#336699»", «0.5|1.0»)', "#336699"),
    ('param.color("$", { «1|0.071», 0.50,«0|0.337», })', "0.0706,0.5,0.3373"),
    ('param.color("$", «1|0.2», «0.5|0.4», «0.0|1.0»)', "0.2,0.4,1"),
    ('param.color("$", { b = «0|0.6», r = «1|0.2»; g = «1|0.4» })', "#369"),
    ('param.color("$", vec4(«1|0.2», «1|0.4», «1|0.6», 1))', "#369"),
    ('param.color("$", vec3(«0.5|0.2, 0.4, 0.6»))', "#369"),
    ('param.color("$", «0.5|0.2»)', "0.2"),
    ('param.color("$", «0.5|{0.2, 0.4, 0.6}»)', "#369"),
    ('param.choice("$", { "x", "y" }«|, "y"» --[[ ) ]])', "y"),
    ("param.choice('$', { 'x', \"it's\" }, «'x'|'it\\'s'»)", "it's"),
    ('local sizes = { 256, 512 } param.choice("$", sizes«|, 512»)', "512"),
]


def numbered(cases):
    """Gives each case's parameter a name of its own, so that one run serves them all."""
    return ("\n".join(text.replace("$", f"p{i}") for i, (text, _) in enumerate(cases)),
            [f"p{i}={value}" for i, (_, value) in enumerate(cases)])


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n"), ("#!/bin/luster it's\n", "\n")])
def test_lua_literals_keep_their_style(live, start, line_end):
    text, assignments = numbered(LUA_CASES)
    check_save(live, {"Sketch é.lua": start + f"-- ü\n{text}".replace("\n", line_end)}, *assignments)


GLSL_CASES = [
    ("uniform float $; // = «1.5|2.0» [0, 4] and a remark", "2"),
    ("uniform float $; //=«1|0.25»", "0.25"),
    ("uniform float $ = «1.0f|3.0f»; // [0, 4]", "3"),
    ("uniform float $ = 1.0; // = «2.0|3.0»", "3"),
    ("uniform float $; //«| = 0.5» [0, 4]", "0.5"),
    ("uniform uint $; // = «3u|5u»", "5"),
    ("uniform bool $ /* = «true|false» */;", "false"),
    ("/* $ = 1 */ uniform float $_too /* = 1 */, $ /* = «1|2» */;", "2"),
    ("uniform vec2\n  $; // = vec2( «0.5|0.25» ,1.0 )", "0.25,1"),
    ("uniform ivec2 $; // = ivec2(«4|4, 6»)", "4,6"),
    ("uniform vec2 $; // = «0.5|vec2(1.0, 2.0)» [0, 4]", "1,2"),
    ("uniform vec3 $; // = «1|0.2», «1|0.4», «1|0.6»", "#369"),
    ("uniform vec3 $; // = «#FA6E6A|#12AB56»", "#12ab56"),
    ("uniform vec4 $; // = «#fa6e6a|vec4(0.2, 0.4, 0.6, 0.8)»", "#369c"),
    ("uniform vec4 $; // = vec4(«vec3(0.5), 1.0|0.2, 0.4, 0.6, 1.0»)", "#369"),
]


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_glsl_literals_keep_their_style(live, start, line_end):
    text, assignments = numbered(GLSL_CASES)
    check_save(live, {"a.FRAG": start + (text + MAIN).replace("\n", line_end)}, *assignments)


def test_an_isf_header(live):
    check_save(live, {"a.fs": """// notes
/*{ "DESCRIPTION": "\\"NAME\\": \\"a\\", \\"DEFAULT\\": 1 ]}", "CATEGORIES": ["a", {"NAME": "a"}],
  "INPUTS": [
    {"DEFAULT" : «0.5|1.0», "LABEL": "b", "NAME": "a", "TYPE": "float"}, // a remark
    {"NAME": "b", "TYPE": "float"«|, "DEFAULT": 0.75», "MAX": 2},
    {"name": "c", "type": "color", "default": [
      «1.0|0.2», «1|0.4», «0|0.6», 1.0 ]},
    {"NAME": "d", "TYPE": "bool", "DEFAULT": «1|0»}, {"NAME": "e", "TYPE": "bool", "DEFAULT": «false|true»},
    {"NAME": "f", "TYPE": "long", "VALUES": [2, 7], "LABELS": ["Few", "Many"], "DEFAULT": "«2|7»"},
    {"NAME": "g", "TYPE": "point2D", "DEFAULT": «0|[1, 2]»},
  ]}*/""".replace("\n", "\r\n") + MAIN}, "a=1", "b=0.75", "c=#369", "d=false", "e=true", "f=Many", "g=1,2")


def test_iuniform_lines(live):
    check_save(live, {"a.glsl": '#include "b.glsl"\n#iUniform float a = «1.0|2.5» in { 0, 4 }\n#iUniform int b«| = 2»\n'
                                "void mainImage(out vec4 color, in vec2 at) { color = vec4(c, a); }",
                      "b.glsl": "#iUniform color3 c = color3(«1.0|0.2, 0.4, 0.6»)\n"}, "a=2.5", "b=2", "c=#369")


def test_modules_strings_and_a_shared_include_are_saved_together(live):
    check_save(live, {
        "main.lua": 'require("lib") gfx.load_shader("one.frag") gfx.load_shader("sub/two.frag")\n'
                    's = gfx.new_shader { fragment = [[uniform float b; // = «1.0|3.0»' + MAIN + "]] }\n"
                    'function draw() param.slider("a", «1|2», 0, 4) end',
        "lib.lua": 'param.slider("a", «1|2», 0, 4)',
        "one.frag": '#include "shared.glsl"' + MAIN,
        "sub/two.frag": '#include "../shared.glsl"' + MAIN,
        "shared.glsl": "uniform float c; // = «1|4»",
    }, "a=2", "b=3", "c=4")


def test_links_and_permissions_are_kept(live, tmp_path):
    write(tmp_path, {"real/lib.lua": SLIDER})
    (tmp_path / "real/lib.lua").chmod(0o750)
    (tmp_path / "lib.lua").symlink_to("real/lib.lua")
    with open(tmp_path / "lib.lua") as reader:
        check_save(live, {"main.lua": 'require("lib")', "real/lib.lua": SLIDER.replace("1", "«1|2»")}, "a=2")
        assert reader.read() == SLIDER  # replaced, and so never seen half written
    assert (tmp_path / "lib.lua").is_symlink() and (tmp_path / "lib.lua").stat().st_mode & 0o777 == 0o750
    assert os.listdir(tmp_path / "real") == ["lib.lua"]


def refusals(session):
    return {entry["name"]: entry["message"] for entry in session.command("save-parameters")["refused"]}


def test_what_cannot_be_saved_is_refused_and_the_rest_is_saved(live):
    main = """local one = 1
        param.slider("a", one, 0, 4) param.slider("b", 1 / 2, 0, 4) param.color("c", vec3(1) * 0.5)
        param.slider("d" .. one, 1, 0, 4) param.slider("e", 1, 0, 4) param.slider("e", one, 0, 4)
        param.slider("good", «1|2», 0, 4)
        gfx.load_shader("a.frag")
        s = gfx.new_shader { fragment = "uniform float i; // = " .. one .. "\\nvoid main() {}" }
        function draw() gfx.effect("bloom") end"""
    shader = "uniform float f, g; // = 1\nuniform float h; // = 1.0 / 3.0 [0, 4]" + MAIN
    session = started(live, {"main.lua": version(main, 1), "a.frag": shader})
    reasons = {"a": "not a literal", "b": "not a literal", "c": "not a literal", "d1": "its name as a literal",
               "e": "not a literal", "f": "shares its comment", "h": "not a literal", "i": "not a literal",
               "threshold": "built-in effect"}
    tune(session, *(f"{name}=2".replace("threshold", "bloom.threshold") for name in [*reasons, "good"]))
    refused = refusals(session)
    assert refused.keys() == reasons.keys() and all(reasons[name] in refused[name] for name in reasons)
    assert (session.folder / "main.lua").read_text() == version(main, 2)
    assert (session.folder / "a.frag").read_text() == shader
    session.step()
    assert listed(session)["a"] == 2


@pytest.mark.parametrize("name, text", [("main.lua", SLIDER), ("a.frag", FRAGMENT.replace("level", "a"))])
def test_a_file_that_has_changed_or_is_read_only_is_left_alone(live, name, text):
    session = started(live, {name: text})
    path = session.folder / name
    tune(session, "a=3")
    session.save(name, text + "broken(")
    for _ in ("unseen", "seen and undone"):
        assert refusals(session) == {"a": f"{name} has changed since the running version was loaded"}
        assert path.read_text() == text + "broken("
        session.step()
    path.unlink()
    assert "No such file" in refusals(session)["a"] and not path.exists()
    resave(session, name, text + "\n")
    path.chmod(0o444)
    assert "read-only" in refusals(session)["a"] and path.read_text() == text + "\n"
    path.chmod(0o644)
    assert refusals(session) == {} and "3" in path.read_text()


def test_a_call_that_has_not_run_since_it_was_saved_keeps_a_newer_value(live):
    session = started(live, f"function seldom() return {SLIDER} end")
    session.eval("seldom()")
    tune(session, "a=2")
    assert refusals(session) == {}
    session.step()
    tune(session, "a=3")
    assert (session.eval("seldom()"), listed(session, "default")) == ("3.0", {"a": 2})


def test_a_pass_inside_json_is_tuned_but_not_saved(live):
    code = "uniform float a; // = 1\nvoid mainImage(out vec4 color, in vec2 at) { color = vec4(a); }"
    text = json.dumps({"Shader": {"renderpass": [{"type": "image", "name": "Image", "inputs": [], "code": code}]}})
    session = started(live, {"toy.json": text})
    tune(session, "a=0.2")
    assert shown(session)[0] == 51
    assert refusals(session) == {"a": "its shader is not plain text in a file"}
    assert (session.folder / "toy.json").read_text() == text


def test_a_call_of_the_same_name_with_another_default_is_left_alone(live):
    check_save(live, {"main.lua": 'function f() param.slider("a", 1, 0, 9) param.slider("a", «5e2|600.0», 0, 900) end\n'
                                  'function draw() param.slider("a", «500|600», 100, 900) end'},
               "a=600")


def test_a_call_that_only_resembles_the_running_one_is_not_saved(live):
    session = started(live, 'function unused() param.slider("r1", 5, 0, 9) end\nparam.slider("r" .. 1, 3, 0, 9)')
    tune(session, "r1=4")
    assert "its name as a literal" in refusals(session)["r1"]


def test_two_shaders_in_one_file_each_save_their_own(live):
    shader = "gfx.new_shader { fragment = [[uniform float k; // = «1|3» [0, 4]" + MAIN + "]] }\n"
    main = f"a = {shader}b = {shader}"
    session = started(live, version(main, 1))
    tune(session, "k=3")
    assert session.command("save-parameters")["saved"] == ["k", "k"]
    assert (session.folder / "main.lua").read_text() == version(main, 2)


def test_a_dim_colour_keeps_its_digits(live):
    check_save(live, {"a.frag": "uniform vec3 tint; // = vec3(«1|0.0002», «1|0.5», 1)" + MAIN}, "tint=0.0002,0.5,1")


def test_a_value_that_the_top_level_rejects_is_not_saved(live):
    session = started(live, 'assert(param.slider("n", 1, 0, 9) < 5)')
    tune(session, "n=7")
    assert "does not start" in refusals(session)["n"]
    tune(session, "n=3")
    assert refusals(session) == {}


def test_a_computed_default_in_a_comment_gets_a_warning(live):
    session = started(live, {"a.frag": "\nuniform float k; // = 1/3 [0, 1]" + MAIN})
    assert "a.frag:2: warning: the default of 'k' is not a literal" in session.log
