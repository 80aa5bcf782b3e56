"""The corners of the reload rule. edits.py explains the notation."""

import random
import re
import shutil

import pytest

from edits import run_edits, side
from harness import ROOT, Session

# Each report is worked out by hand, for three frames on either side of the save.
CORNERS = {
    "a grown list keeps its additions when a value in it is edited": ("5,7,7,7,7,7,7", """
        local list = {<<1|5>>}
        function update() list[#list + 1] = 7 end
        function report() return table.concat(list, ",") end"""),
    "a grown list is kept when the edit is elsewhere": ("1,7,7,7,8,8,8", """
        local list = {1}
        function update() list[#list + 1] = <<7|8>> end
        function report() return table.concat(list, ",") end"""),
    "a list inside an item is edited alone": ("6 0.5", """
        local balls = {{x = 0, color = {<<1|0.5>>, 0, 0}}}
        function update() balls[1].x = balls[1].x + 1 end
        function report() return balls[1].x .. " " .. balls[1].color[1] end"""),
    "a grid counted from zero keeps its other cells": ("12 6", """
        local grid = {[0] = {[0] = <<1|9>>, 0}, {[0] = 0, 0}}
        function update() grid[0][0], grid[1][1] = grid[0][0] + 1, grid[1][1] + 1 end
        function report() return grid[0][0] .. " " .. grid[1][1] end"""),
    "items with variables of their own outlive their list": ("3 6 true", """
        local sun, moon = {t = 0}, {t = 0}
        local bodies = {<<|{t = 0}, >>sun, moon}
        function update() for _, body in ipairs(bodies) do body.t = body.t + 1 end end
        function report() return bodies[1].t .. " " .. moon.t .. " " .. tostring(bodies[2] == sun) end"""),
    "linked items keep their state when their lists grow": ("6 true", """
        local points, springs = {}, {}
        for i = 1, <<3|4>> do points[i] = {y = 0} end
        for i = 2, #points do springs[i - 1] = {a = points[i - 1], b = points[i]} end
        function update() for _, point in ipairs(points) do point.y = point.y + 1 end end
        function report() return points[1].y .. " " .. tostring(springs[1].b == points[2]) end"""),
    "an edited list is still the one that its aliases hold": ("true 2", """
        local palette = {<<1|2>>}
        local user = {}
        function update() user.palette = user.palette or palette end
        function report() return tostring(user.palette == palette) .. " " .. user.palette[1] end"""),
    "equal tables keep their own state when an alias moves": ("3 3", """
        local a, b = {n = 0}, {n = 0}
        local current = <<a|b>>
        function update() current.n = current.n + 1 end
        function report() return a.n .. " " .. b.n end"""),
    "equal tables keep their own state when their list is reordered": ("6 6 true", """
        local a, b, order = {n = 0}, {n = 0}
        c, d = {n = 0}, {n = 0}
        order = {<<a, b, c, d|b, a, d, c>>}
        function update() a.n, c.n = a.n + 1, c.n + 1 end
        function report() return b and a.n .. " " .. c.n .. " " .. tostring(order[1] == b) end"""),
    "items keep their own state when a variable picks another": ("3 3", """
        local items = {{n = 0}, {n = 0}}
        local picked = items[<<1|2>>]
        function update() picked.n = picked.n + 1 end
        function report() return items[1].n .. " " .. items[2].n end"""),
    "editing the scene that was left does not touch the one in use": ("new level", """
        local title, level = {text = <<"old"|"new">>}, {text = "level"}
        local scene = title
        function update() scene = level end
        function report() return title.text .. " " .. scene.text end"""),
    "a renamed closure keeps its count": ("6", """
        local function counter() local n = 0; return function() n = n + 1; return n end end
        local <<a|b>> = counter()
        function update() last = <<a|b>>() end
        function report() return last end"""),
    "a file's local is not confused with a function's of the same name": ("6", """
        local t = 0
        local function constant(t) return function() return function() return t end end end
        local one = constant(1)
        local function <<tick|advance>>() t = t + one()(); last = t end
        function update() <<tick|advance>>() end
        function report() return last end"""),
    "the twin of a kept object is not finalized": ("0", """
        local closed = 0 -- <<a|b>>
        local object = setmetatable({}, {__gc = function() closed = closed + 1 end})
        function report() collectgarbage(); return object and closed end"""),
    "a cycle and a shared table": ("6 true 2", """
        local shared = {n = 0, k = <<1|2>>}
        local a, b = {shared = shared}, {shared = shared}
        a.other, b.other = b, a
        function update() b.other.shared.n = b.other.shared.n + 1 end
        function report() return b.shared.n .. " " .. tostring(a.shared == b.shared) .. " " .. a.shared.k end"""),
    "a set of objects": ("3 42", """
        local set = {}
        for i = 1, 3 do set[{id = i, age = 0}] = true end
        function update() for item in pairs(set) do item.age = item.age + <<0 + item.id|item.id + 1>> end end
        function report()
          local count, total = 0, -3
          for item in pairs(set) do count, total = count + 1, total + item.age end
          return count .. " " .. total
        end"""),
    "functions as keys": ("new 6", """
        local function listener() return <<"old"|"new">> end
        local calls = {[listener] = 0}
        function update() calls[listener] = calls[listener] + 1 end
        function report() return next(calls)() .. " " .. calls[listener] end"""),
    "a function picked from a list that has since grown": ("b2", """
        local modes = {<<|function() return "c" end, >>function() return "a" end, function() return "b" end}
        local function suffix() return <<1|2>> end
        local mode
        function update() mode = mode or modes[2] end
        function report() return mode() .. suffix() end"""),
    "a class library": ("33 true", """
        local function class(parent)
          local new = {}
          for name, value in pairs(parent or {}) do new[name] = value end
          new.__index, new.super = new, parent
          return setmetatable(new, {__call = function(self, ...)
            local object = setmetatable({}, self)
            object:init(...)
            return object
          end})
        end
        local Base = class()
        function Base:init() self.x = 0 end
        function Base:move() self.x = self.x + <<1|10>> end
        local Derived = class(Base)
        local object
        function update() object = object or Derived(); object:move() end
        function report() return object.x .. " " .. tostring(getmetatable(object) == Derived) end"""),
    "a metatable is added and a parent changed": ("b fallback", """
        local A, B = {name = "a"}, {name = "b"}
        local object, plain = setmetatable({}, {__index = <<A|B>>}), {}
        <<|setmetatable(plain, {__index = function() return "fallback" end})>>
        function report() return A and B and object.name .. " " .. plain.anything end"""),
    "strict globals": ("9", """
        count = 0
        function update() count = count + <<1|2>> end
        function report() return count end
        setmetatable(_G, {__index = function(_, name) error("undefined " .. name) end,
                          __newindex = function(_, name) error("undeclared " .. name) end})"""),
    "x = x or 0": ("9", """
        x = x or 0
        function update() x = x + <<1|2>> end
        function report() return x end"""),
    "NaN starts as it did": ("6 6", """
        local x, list = 0 / 0, {0 / 0}
        function update() x = (x == x and x or 0) + 1; list[1] = x end -- <<a|b>>
        function report() return x .. " " .. list[1] end"""),
    "nil and false start as they did": ("6 true", """
        local x, seen = nil, false
        function update() x = (x or 0) + 1; seen = seen or x == 1 end -- <<a|b>>
        function report() return x .. " " .. tostring(seen) end"""),
    "vectors and matrices compare by value": ("6.0 8.0 6.0", """
        local kept, edited, m = vec2(0, 0), vec2(<<0|5>>, 0), mat4()
        function update() kept, edited, m = kept + vec2(1, 0), edited + vec2(1, 0), m * mat4.translation(1, 0, 0) end
        function report() return kept.x .. " " .. edited.x .. " " .. m[13] end"""),
    "long strings compare by value": ("106", """
        local text = ("x"):rep(100)
        function update() text = text .. "y" end -- <<a|b>>
        function report() return #text end"""),
    "a library function in a variable is a plain value": ("true 0.0", """
        local wave = math.<<sin|cos>>
        function report() return tostring(wave == math.cos) .. " " .. math.sin(0) end"""),
    "additions to the libraries": ("a2 nil", """
        function string.tag(text) return text .. <<1|2>> end
        <<math.gone = 1|>>
        assert(("b"):tag() == "b" .. <<1|2>>)
        function report() return ("a"):tag() .. " " .. tostring(math.gone) end"""),
    "a coroutine made while running calls the new function that it holds": ("1 1 1 2 2 2", """
        local seen, worker = {}, nil
        local function value() return <<1|2>> end
        function update()
          worker = worker or coroutine.wrap(function(f) while true do seen[#seen + 1] = f(); coroutine.yield() end end)
          worker(value)
        end
        function report() return table.concat(seen, " ") end"""),
    "a coroutine that the top level starts is kept unless it is started differently": ("16 23", """
        <<|local inserted = 1 function use() return inserted end>>
        local function counter(start)
          local resume = coroutine.wrap(function(n) while true do coroutine.yield(n); n = n + 1 end end)
          resume(start)
          return resume
        end
        local kept, edited, a, b = counter(10), counter(<<10|20>>)
        function update() a, b = kept(), edited() end
        function report() return a .. " " .. b end"""),
    "an iterator keeps its place": ("f", """
        local letters, last = ("abcdefgh"):gmatch("."), nil
        function update() last = letters() end -- <<a|b>>
        function report() return last end"""),
    "time runs on, and stands at zero for the top level": ("0.0 5.0 5", """
        local started, time, frame = app.time
        function update() time, frame = app.time, app.frame end -- <<a|b>>
        function report() return started .. " " .. time .. " " .. frame end"""),
    "a chain of 50,000 links": ("50000 6 2", """
        local head
        for _ = 1, 50000 do head = {next = head, age = 0, size = <<1|2>>} end
        local function tail()
          local link, length = head, 1
          while link.next do link, length = link.next, length + 1 end
          return link, length
        end
        function update() tail().age = tail().age + 1 end
        function report() return select(2, tail()) .. " " .. tail().age .. " " .. tail().size end"""),
    "50,000 lists, each inside the next": ("6 2", """
        local nest = {<<1|2>>}
        for _ = 1, 50000 do nest = {nest, 0} end
        function update() nest[2] = nest[2] + 1 end
        function report()
          local inner = nest
          while inner[2] do inner = inner[1] end
          return nest[2] .. " " .. inner[1]
        end"""),
}


@pytest.mark.parametrize("name", CORNERS)
def test_corner(name, live):
    expected, template = CORNERS[name]
    session = run_edits(live, template)
    assert "reloaded" in session.log and session.errors() == []
    assert session.eval("report()") == expected


def test_editing_and_editing_back_starts_over_twice(live):
    session = run_edits(live, """
        local x, y = <<0|100|0>>, 0
        function update() x, y = x + 1, y + 1 end
        function report() return x .. " " .. y end""", saves=2)
    assert session.eval("report()") == "3 9"


def test_a_variable_made_to_start_where_it_had_got_to_still_gets_new_code(live):
    session = run_edits(live, """
        local state
        local function play() shown = <<1|1|2>> end
        local function title() state = play end
        state = <<title|play|play>>
        function update() state() end""", saves=2)
    assert session.eval("shown") == "2"


@pytest.mark.parametrize("template", ["""
    local x, state = 0, nil
    local function <<play|game|game>>() x = x + <<1|1|100>> end
    function update() state = state or <<play|game|game>>; state() end
    function report() return x end""", """
    local <<Ball|Orb|Orb>> = {}
    <<Ball|Orb|Orb>>.__index = <<Ball|Orb|Orb>>
    function <<Ball|Orb|Orb>>:move() self.x = self.x + <<1|1|100>> end
    local ball
    function update() ball = ball or setmetatable({x = 0}, <<Ball|Orb|Orb>>); ball:move() end
    function report() return ball.x end"""], ids=["function", "class"])
def test_edits_still_reach_a_function_after_a_rename(live, template):
    assert run_edits(live, template, saves=2).eval("report()") == "306"


def test_an_undone_save_is_no_base_for_the_next(live):
    session = run_edits(live, """
        local x, speed = <<0|100|0>>, <<1|5|5>>
        function update() x = x + speed; <<|error("no")|>> end
        function report() return x end""", saves=2)
    assert session.eval("report()") == str(6 + 15)


def test_an_undone_save_takes_its_functions_back_from_coroutines(live):
    session = run_edits(live, """
        local function step() return <<1|100>> end
        total = 0
        function update()
          <<|error("no")>>
          worker = worker or coroutine.wrap(function(f) while true do total = total + f(); coroutine.yield() end end)
          worker(step)
        end""")
    assert session.eval("total") == "6"


def test_an_undone_save_gives_back_what_it_released(live):
    session = run_edits(live, """
        local canvas = gfx.new_canvas(8, 8)
        function draw() <<|canvas:release(); error("no")>>; width, frame = canvas:get_size(), app.frame end""")
    assert session.eval("width .. ' ' .. frame") == "8 5"


@pytest.mark.parametrize("make, resume", [("wrap", "script()"), ("create", "assert(coroutine.resume(script))")])
def test_a_coroutine_outlives_the_save_that_failed_in_it(live, make, resume):
    session = run_edits(live, f"""
        count = 0
        local function step() count = count + <<1|oops|10>> end
        local script = coroutine.{make}(function() while true do step(); coroutine.yield() end end)
        function update() {resume} end""", saves=2)
    assert session.errors() == [] and session.eval("count") == "36"


def test_a_coroutine_that_has_finished_stays_so(live):
    session = run_edits(live, """
        count = 0
        local intro = coroutine.wrap(function() count = count + 1 end)
        function update() pcall(intro) end -- <<a|b>>""")
    assert session.eval("count") == "1"


def test_a_loaded_file_is_not_confused_with_the_one_that_took_its_variable(live):
    session = run_edits(live, """
        local current = gfx.load_shader("a.lua")
        <<|first = gfx.load_shader("a.lua")>>
        function update() if app.frame == 0 then current = gfx.load_shader("b.lua") end end
        function report() return first ~= current and first == gfx.load_shader("a.lua") end""",
                        a="void main() {}", b="void main() {}")
    assert session.eval("report()") == "true"


def test_a_broken_late_module_keeps_its_state_through_saves_of_other_files(live):
    session = run_edits(live, """
        function update() late = late or require("late"); late.tick() end -- <<a|a|b|b>>""", saves=3, late="""
        local count = 0
        return {tick = function() count = count + <<1|+|+|10>>; total = count end}""")
    assert session.log.count("undone") == 2 and session.eval("total") == "39"


def test_a_late_module_runs_once_a_save_however_often_it_was_required(live):
    session = run_edits(live, """
        function update() package.loaded.late = nil; world = {}; require("late") end -- <<a|b>>""",
                        late="if not world then io.stderr:write('early\\n'); error() end")
    assert session.log.count("early") == 1


def test_an_undone_save_takes_nothing_from_the_random_stream(live):
    template = """
        rolls = {}
        function update() rolls[#rolls + 1] = math.random(1000000); <<|error("no")>> end"""
    undone = run_edits(live, template).eval("table.concat(rolls, ' ')")
    untouched = live(side(template, 0))
    untouched.step(6)
    assert undone == untouched.eval("table.concat(rolls, ' ')")


def test_a_late_module_keeps_its_globals_its_random_data_and_what_it_registered(live):
    session = run_edits(live, """
        registry = {}
        function update() require("late"); registry[1](); ticks = ticks + 1 end
        function report() return ticks .. " " .. require("late").total end""", late="""
        local M = {total = 0, noise = {math.random(1000000)}}
        ticks = 0
        registry[#registry + 1] = function() M.total = M.total + <<1|10>>; M.noise[2] = true end
        return M""")
    assert session.eval("report()") == "6 33"
    assert "started over" not in session.log


def test_a_late_module_that_needs_the_running_sketch_does_not_block_saves(live):
    session = run_edits(live, """
        function update() world = world or {size = 4}; result = require("late") * <<1|2>> end""",
                        late="return world.size")
    assert session.errors() == [] and session.eval("result") == "8"


def test_the_line_names_the_file_the_time_and_what_started_over(live):
    session = run_edits(live, """
        local speed, kept, config, balls = <<1|2>>, 0, {view = {zoom = <<1|2>>}}, {}
        for i = 1, 50 do balls[i] = {r = <<1|2>>} end
        lives = <<1|2>>
        function update() return speed, kept, config, balls end""")
    assert re.fullmatch(r"main\.lua: reloaded in \d+\.\d ms; "
                        r"started over: balls\[\]\.r, config\.view\.zoom, lives, speed\n", session.log)


@pytest.mark.parametrize("text, warns", [("function setup() end -- setup() runs once", True),
                                         ("function setup() end\nsetup()", False)])
def test_a_setup_that_is_never_called_gets_a_warning(live, text, warns):
    session = live(text)
    session.step()
    assert ("main.lua:1: warning: setup() is never called" in session.log) == warns


def with_comments(text, chance):
    """Adds whole lines of comment, outside long strings."""
    lines, inside = [], False
    for line in text.splitlines():
        if not inside and chance.random() < 0.2:
            lines.append(f"-- {chance.random()}")
        lines.append(line)
        inside = line.rfind("[[") > line.rfind("]]") or (inside and "]]" not in line)
    return "\n".join(lines) + f"\n-- {chance.random()}\n"


@pytest.mark.parametrize("script", sorted((ROOT / "scripts").glob("*.lua")), ids=lambda path: path.stem)
def test_a_save_that_changes_only_comments_changes_nothing(script, tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "shaders").symlink_to(ROOT / "shaders")
    chance = random.Random(script.name)
    plain, saved = (Session(folder / "scripts", script.name, "--headless", "--size", "160x90", "--fps", 5,
                            "--timeout", 0)
                    for folder in (ROOT, tmp_path))
    try:
        for _ in range(4):
            frames = chance.randint(1, 3)
            plain.step(frames)
            saved.step(frames)
            assert saved.picture().tobytes() == plain.picture().tobytes()
            saved.save(script.name, with_comments(script.read_text(), chance))
    finally:
        plain.close()
        saved.close()
    assert saved.log.count("reloaded") == 3 and "started over" not in saved.log
