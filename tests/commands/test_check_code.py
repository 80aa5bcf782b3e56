"""What `luster check` says of a sketch's code comes from Lua's compiler, so comments and strings have no say."""

import pytest

from checks import KEYS, VISIBLE, check, marked, sketch

IDLE = "for _ in pairs{} do gfx.cube() end"
# Past 255 constants in a function, Lua compiles names differently.
CONSTANTS = "local list = {" + ", ".join(f"'s{number}'" for number in range(300)) + "}"

FAULTY = {
    "a nested local draw": ("draw runs", f"function draw() -- HERE\n  local function draw() end\n  {IDLE}\nend"),
    "a nested local draw alone": ("no draw function", "-- HERE\nfunction update()\n  local function draw() end\nend"),
    "a local that is no function": ("draw runs", f"local draw = 1\nfunction _G.draw() -- HERE\n{IDLE} end"),
    "a local draw that update calls": ("no draw function",
                                       "-- HERE\nlocal function draw() end\nfunction update() draw() end"),
    "a look-alike that update calls": ("no draw function",
                                       "-- HERE\nfunction render() end\nfunction update() render() end"),
    "the word required": ("no draw function", "-- no dofile is required HERE\nx = 'require'"),
    "a module with no draw": ("no draw function", {"main.lua": "require 'm' -- HERE", "m.lua": "x = 1"}),
    "draw in a comment": ("no draw function", f"--[[ HERE\nfunction draw() {VISIBLE} end\nlocal function draw()\n]]"),
    "draw in a string": ("no draw function", "-- HERE\nx = [[\nfunction Draw()\n]]"),
    "an idle draw in a module": ("draw runs", {"main.lua": "require 'm'",
                                               "m.lua": f"\nfunction draw() -- HERE\n{IDLE} end"}),
    "a local declared first": ("is local", f"local a, draw\nfunction draw() -- HERE\n{VISIBLE}\nend"),
    "a local after another statement": ("is local", f"\nx = 1; local draw = function() -- HERE\n{VISIBLE}\nend"),
    "a local in a block": ("is local", f"do local x = 1 end\ndo local function draw() -- HERE\n{VISIBLE}\nend end"),
    "an assigned look-alike": ("'Draw'", f"\nDraw = function() -- HERE\n{VISIBLE}\nend"),
    "a field": ("'game.draw'", f"local game = {{}}\nfunction game.draw() -- HERE\n{VISIBLE}\nend"),
    "a look-alike in a long file": ("'on_draw'", CONSTANTS + "\n" * 300 + f"function on_draw() -- HERE\n{VISIBLE} end"),
    "setup in a comment and a string": ("setup() is never called", sketch(
        VISIBLE, "--[[\nsetup()\n]] mode = 'setup' print('setup()')\nfunction setup() end -- HERE")),
    "a zero alpha over two lines": ("zero alpha", sketch(
        f"{KEYS} {VISIBLE}\ngfx.color(1, 0.5, -- HERE\n0, 0) gfx.circle(30, 20, 10)")),
    "a zero alpha beside the word max(": ("zero alpha", sketch(
        f"{KEYS} {VISIBLE}\ngfx.color('#f800') -- max( HERE\ngfx.circle(30, 20, 10)")),
    "a misspelt uniform on two lines": ("no uniform 'sped'", sketch(
        f"s:set('sped', 1) -- HERE\ns:set('sped', 2) -- HERE\n{VISIBLE}",
        "local s = gfx.new_shader{ fragment = 'void main() { gl_FragColor = v_color; }' }")),
}

HEALTHY = {
    "gfx in a comment alone": "function draw()\n  -- gfx.circle comes here\nend",
    "setup called after a string with dashes": sketch(VISIBLE, "function setup() end\nprint('--') setup()"),
    "setup called in a long file": sketch(VISIBLE, f"{CONSTANTS}\nfunction setup() end\n_G.setup()"),
    "a zero alpha in a comment": sketch(
        f"{KEYS} {VISIBLE}\ngfx.color(1, 1, 1, flash) -- was (1, 1, 1, 0)\ngfx.circle(30, 20, 10)", "flash = 0"),
    "a zero that bounds the alpha": sketch(
        f"{KEYS} {VISIBLE}\ngfx.color(1, 1, 1, math.max(flash, 0))\ngfx.circle(30, 20, 10)", "flash = 0"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_the_advice_fits_the_code(tmp_path, name):
    words, files = FAULTY[name]
    warnings = check(tmp_path, files)["warnings"]
    assert [(warning["file"], warning["line"]) for warning in warnings] == marked(files), warnings
    assert all(words in warning["message"] for warning in warnings), warnings


@pytest.mark.parametrize("name", HEALTHY)
def test_healthy_code_gets_none(tmp_path, name):
    assert check(tmp_path, HEALTHY[name]) == {"errors": [], "warnings": []}
