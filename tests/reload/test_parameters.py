"""Parameters with no window: what is listed, what sets it, and what it survives."""

import pytest

from harness import near, render, run, write
from parameters import FRAGMENT, listed, resave, shown, started, tune

SKETCH = """function draw()
  speed = param.slider("speed", 1.5, 0, 4)
  wire = param.toggle("wire", false)
  shape = param.choice("shape", { "cube", "ball" })
  gfx.clear(param.color("sky", "#336699"))
end
"""
WITH_EFFECT = {"main.lua": 'function draw() gfx.effect("a.frag") end', "a.frag": FRAGMENT}


def test_each_kind_gives_its_default_and_then_its_tuned_value(live):
    session = started(live, SKETCH)
    assert listed(session, "kind") == {"speed": "slider", "wire": "toggle", "shape": "choice", "sky": "color"}
    assert list(listed(session, "line").values()) == [2, 3, 4, 5]
    assert session.eval("table.concat({ speed, tostring(wire), shape }, ' ')") == "1.5 false cube"
    assert near(shown(session), (51, 102, 153))
    tune(session, "speed=3.25", "wire=true", "shape=ball", "sky=0.8,0.6,0.2")
    assert session.eval("table.concat({ speed, tostring(wire), shape }, ' ')") == "3.25 true ball"
    assert near(shown(session), (204, 153, 51))
    assert session.log == ""


@pytest.mark.parametrize("code, expected", [
    ('param.slider("a", 2, 0, 4)', "2.0"),
    ('param.slider("a", 2, 0, 4, 1)', "2"),
    ('param.slider("a", 2, 0, 4, 0.5)', "2.0"),
    ('param.choice("a", { 8, 0.5 })', "8"),
    ('param.choice("a", { 8, 0.5 }, 0.5)', "0.5"),
    ('param.choice("a", { "x", "y" }, "y")', "y"),
    ('param.color("a", { 0.2, 0.4, 0.6 }) == vec3(0.2, 0.4, 0.6)', "true"),
    ('param.color("a", 0.2, 0.4, 0.6, 0.8) == vec4(0.2, 0.4, 0.6, 0.8)', "true"),
    ('param.color("a", "#369c") == vec4(0.2, 0.4, 0.6, 0.8)', "true"),
    ('param.color("a", { r = 1, g = 0, b = 0, a = 0.5 }) == vec4(1, 0, 0, 0.5)', "true"),
    ('param.color("a", 0.5) == vec3(0.5)', "true"),
])
def test_the_type_of_a_value(live, code, expected):
    assert live("").eval(code) == expected


def test_a_colour_suits_a_uniform_with_or_without_alpha(live):
    session = started(live, """
        local s = gfx.new_shader { fragment = [[uniform vec3 a; uniform vec4 b;
          void main() { gl_FragColor = vec4(a, 0) + b; }]] }
        function draw() gfx.effect(s, { a = param.color("a", "#33000080"), b = param.color("b", "#006699") }) end""")
    assert near(shown(session), (51, 102, 153))


def test_bad_arguments_are_named(live):
    session = live('param.slider("speed", 1, 0, 2)')
    for code, words in {
        'param.toggle("speed", true)': "'speed' is already a param.slider, at main.lua:1",
        'param.slider("a", 0, 10, 5)': "the order is name, default, min, max",
        'param.slider("a", 0 / 0, 0, 1)': "#2",
        'param.slider("a", 1)': "#3",
        'param.slider("a", 1, 0, 2, 0)': "step must be above 0",
        'param.slider("", 1, 0, 2)': "a name has from 1",
        'param.toggle("a", 1)': "boolean expected",
        'param.color("a", "red")': "not a colour",
        'param.choice("a", {})': "from 1 to 1024 items",
        'param.choice("a", { "x", 2 })': "item 2 is a number",
        'param.choice("a", { "cube" }, "cueb")': "did you mean 'cube'",
        'for i = 1, 5000 do param.toggle("t" .. i, true) end': "the limit is 4096",
    }.items():
        assert words in session.send(f"eval {code}")["error"]


def test_the_first_of_two_calls_that_disagree_holds(live):
    session = started(live, 'a = param.slider("x", 1, 0, 4)\nfunction draw() b = param.slider("x", 2, 0, 4) end')
    assert session.eval("b") == "1.0"
    assert session.log == "main.lua:2: warning: parameter 'x' has other arguments at main.lua:1, and those hold\n"


def test_a_computed_default_is_followed_until_it_is_tuned(live):
    session = started(live, 'function draw() x = param.slider("x", app.frame, 0, 9) end')
    session.step(2)
    assert session.eval("x") == "2.0"
    tune(session, "x=7")
    session.step()
    assert (session.eval("x"), session.log) == ("7.0", "")


def test_values_survive_saves_and_restarts_unless_the_default_was_edited(live):
    session = started(live, SKETCH, "--set", "speed=3")
    tune(session, "shape=ball", "wire=true")
    resave(session, "main.lua", "\n" + SKETCH.replace("0, 4", "0, 8").replace('"ball"', '"cone", "ball"'))
    session.command("restart")
    session.step()
    assert listed(session) == {"speed": 3, "wire": True, "shape": "ball", "sky": [0.2, 0.4, 0.6]}
    resave(session, "main.lua", SKETCH.replace("1.5", "2").replace('"ball"', '"cone"'))
    assert listed(session) == {"speed": 2, "wire": True, "shape": "cube", "sky": [0.2, 0.4, 0.6]}
    resave(session, "main.lua", SKETCH.replace('toggle("wire", false)', 'slider("wire", 0, 0, 1)'))
    assert (session.eval("speed + wire"), session.errors()) == ("1.5", [])


@pytest.mark.parametrize("fault", ["end end", "error() end", "end param.slider('speed', 9, 0, 9) error()"])
def test_a_failed_save_changes_nothing(live, fault):
    session = started(live, SKETCH)
    tune(session, "speed=3")
    before = session.command("parameters")
    resave(session, "main.lua", f'function draw() param.slider("speed", 2, 0, 4) param.toggle("new", true) {fault}')
    assert session.errors() and session.command("parameters") == before
    resave(session, "main.lua", SKETCH)
    assert session.eval("speed") == "3.0"


def test_what_a_save_removes_goes_and_what_is_seldom_called_stays(live):
    seldom = 'function burst() return param.slider("burst", 5, 0, 9) end\n'
    session = started(live, {"main.lua": seldom + 'require("lib") function draw() gfx.effect("a.frag") end',
                             "lib.lua": 'param.toggle("wire", true) param.toggle("lamp" .. 1, true)',
                             "a.frag": FRAGMENT})
    session.eval("burst()")
    assert listed(session, "file") == {"wire": "lib.lua", "lamp1": "lib.lua", "burst": "main.lua", "level": "a.frag"}
    resave(session, "main.lua", "\n" + seldom)
    assert listed(session, "line") == {"burst": 2}
    resave(session, "main.lua", "-- " + seldom)
    assert listed(session) == {}


def test_moving_what_the_top_level_reads_runs_it_again_and_keeps_the_rest(live):
    session = started(live, {"main.lua": """
        local speed, lib = param.slider("speed", 1, 0, 4), require("lib")
        distance = 0
        function update() distance, stars = distance + speed * param.slider("gear", 1, 1, 5), #lib end
        print("top level")""", "lib.lua": 'return { ("x"):rep(param.slider("stars", 3, 1, 9, 1)):byte(1, -1) }'})
    tune(session, "speed=4", "stars=7")
    assert session.eval("distance .. ' ' .. stars") == "5.0 7"
    tune(session, "gear=2")
    assert (session.eval("distance"), session.log) == ("13.0", "top level\n" * 2)


def test_a_canvas_that_the_top_level_paints_follows_its_shader_s_slider(live):
    session = started(live, {"main.lua": """
        local baked = gfx.new_canvas()
        gfx.canvas(baked) gfx.effect("a.frag")
        function draw() gfx.image(baked, 0, 0) end""", "a.frag": FRAGMENT})
    tune(session, "level=0.8")
    assert near(shown(session), (204, 102, 153))


@pytest.mark.parametrize("form", ["%s", "function draw() %s end"])
@pytest.mark.parametrize("options", [(), ("--set", "n=0")])
def test_moving_back_from_a_value_that_fails_carries_on(live, form, options):
    session = live(form % 'share = 12 // param.slider("n", 3, 0, 6, 1)', *options)
    session.step()
    tune(session, "n=0")
    assert "by zero" in session.errors()[0]["message"]
    tune(session, "n=2")
    assert (session.errors(), session.eval("share")) == ([], "6")


def test_which_uniforms_are_parameters(live):
    session = started(live, {"a.frag": """
        uniform float speed; // = 1.5 [0, 4]
        uniform int count; // = 3
        uniform bool mirror /* = true */;
        uniform vec2 origin; // = 0.5
        uniform vec3 glint; // = vec3(1, 0.75, 0.35)
        uniform vec3 direction; // = 0, 1, 0
        uniform vec4 ink; // = #369
        uniform float amount; // [0, 2]
        uniform float u_time /* = 1 */, plain;
        uniform mat2 warp; // = 1
        uniform float weights[2]; // = 1, 2
        void main() { gl_FragColor = ink; }"""})
    assert listed(session, "kind") == {"speed": "slider", "count": "slider", "mirror": "toggle", "origin": "slider",
                                       "glint": "color", "direction": "slider", "ink": "color", "amount": "slider"}
    assert listed(session)["origin"] == [0.5, 0.5] and near(shown(session), (51, 102, 153))


@pytest.mark.parametrize("files", [
    {"a.frag": FRAGMENT},
    WITH_EFFECT,
    {"main.lua": f"local s = gfx.new_shader {{ fragment = [[{FRAGMENT}]] }}\n"
                 "function draw() gfx.shader(s) gfx.rect(0, 0, 64, 48) end"},
    {"a.fs": '/*{"INPUTS": [{"NAME": "level", "TYPE": "float", "DEFAULT": 0.2}],\n'
             '"PASSES": [{"TARGET": "first"}, {}]}*/\nvoid main() {\n'
             'gl_FragColor = PASSINDEX == 0 ? vec4(level, 0.4, 0.6, 1.0) : IMG_THIS_PIXEL(first); }'},
    {"a.glsl": "uniform float level; // = 0.2\nvec4 transition(vec2 at) { return vec4(level, 0.4, 0.6, 1.0); }"},
    {"a.glsl": "#iUniform float level = 0.2 in { 0, 1 }\n"
               "void mainImage(out vec4 color, in vec2 at) { color = vec4(level, 0.4, 0.6, 1.0); }"},
], ids=["alone", "effect", "string", "isf", "transition", "shadertoy"])
def test_a_shader_s_value_lasts_until_its_default_is_edited(live, files):
    name, text = list(files.items())[-1]
    session = started(live, files, "--set", "level=0.6")
    assert near(shown(session), (153, 102, 153))
    tune(session, "level=0.8")
    resave(session, name, text.replace("0.2", "0.4").replace("vec4(level", "oops(level"))
    assert session.errors() and near(shown(session), (204, 102, 153))
    resave(session, name, text.replace("0.6", "0.0"))
    assert near(shown(session), (204, 102, 0))
    session.command("restart")
    session.step()
    assert near(shown(session), (204, 102, 0))
    for default, red in (("0.4", 102), ("0.2", 51)):
        resave(session, name, text.replace("0.2", default))
        assert near(shown(session), (red, 102, 153)) and listed(session) == {"level": float(default)}


def test_the_script_wins_over_a_slider(live):
    session = started(live, {**WITH_EFFECT, "main.lua": 'function draw() gfx.effect("a.frag", given) end'})
    session.eval("given = { level = 0.4 }")
    tune(session, "level=0.8")
    assert near(shown(session), (102, 102, 153))
    session.eval("given = nil")
    session.step()
    assert near(shown(session), (204, 102, 153))


def test_set_reaches_a_render(tmp_path):
    write(tmp_path, {"main.lua": 'local grey = param.slider("grey level", 0, 0, 1)\n'
                                 'function draw() gfx.clear(grey + param.color("sky", "#000")) end'})
    picture = render("main.lua", "--size", "8x8", "--set", "grey level=0.2", "--set", "sky=#003366", cwd=tmp_path)
    assert near(picture.getpixel((1, 1)), (51, 102, 153))


def test_a_setting_that_does_not_fit_or_names_nothing_gets_a_warning(tmp_path):
    write(tmp_path, {"main.lua": SKETCH + 'param.slider("n", 1, 0, 4, 1) function f() param.toggle("late", true) end'})
    wrong = {"speed=fast": "it needs 1 number", "wire=2": "true or false", "shape=bal": "did you mean 'ball'",
             "sky=red": "3 numbers, or #rrggbb", "n=1.5": "a whole number", "sped=1": "did you mean 'speed'"}
    options = [word for setting in [*wrong, "late=false"] for word in ("--set", setting)]
    lines = run("render", "main.lua", "--size", "8x8", *options, "-o", "o.png", cwd=tmp_path).stderr.splitlines()
    assert len(lines) == len(wrong)
    assert all(any(f"--set {setting} " in line and words in line for line in lines) for setting, words in wrong.items())


def test_the_set_command_refuses_what_does_not_fit(live):
    session = started(live, SKETCH)
    for line, words in {"speed": "NAME=VALUE", "nothing=1": "no parameter 'nothing'", "speed=nan": "finite"}.items():
        assert words in session.send(f"set {line}")["error"]
    assert listed(session)["speed"] == 1.5


def test_a_built_in_effect_is_set_by_its_own_name(live):
    main = 'function draw() param.slider("radius", 1, 0, 30) gfx.effect("blur") end'
    for setting, values in (("radius=20", [20, 6]), ("blur.radius=2", [1, 2])):
        session = started(live, main, "--set", setting)
        assert [entry["value"] for entry in session.command("parameters")["parameters"]] == values
        assert "warning" not in session.log
