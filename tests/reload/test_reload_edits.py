"""Realistic edits, after which a sketch must be where the edited file would have got to from the start."""

import re

import pytest

from edits import run_edits, side

BALLS = """
    local balls = {}
    %s
    function update()
      if app.frame %% 2 == 0 then balls[#balls + 1] = %s end
      for _, b in ipairs(balls) do %s end
    end
    function report() return show(balls) end"""

CLASS = """
    local Ball = {}
    Ball.__index = Ball
    function Ball.new(x)
      local self = setmetatable({}, Ball)
      self.x = x
      %s
      return self
    end
    function Ball:move() %s end
    local balls = {Ball.new(100)}
    function update()
      balls[#balls + 1] = Ball.new(app.frame)
      for _, ball in ipairs(balls) do ball:move() end
    end
    function report() return show(balls) end"""

# Each is main.lua, or main.lua and a module called `other`. `<<a|b>>` is `a` before the save and `b` after it.
RENAMES = {
    "a local": """
        local <<trail|path>> = {}
        function update() <<trail|path>>[#<<trail|path>> + 1] = app.frame end
        function report() return show(<<trail|path>>) end""",
    "two locals with equal starts": """
        local <<a, b|left, right>> = 0, 0
        function update() <<a, b = a + 1, b + 10|left, right = left + 1, right + 10>> end
        function report() return show{<<a, b|left, right>>} end""",
    "a global": """
        <<score|points>> = 0
        function update() <<score = score|points = points>> + 1 end
        function report() return show{<<score, points|points, score>>} end""",
    "a global that only frames set": """
        function update() <<n = (n|count = (count>> or 0) + 1 end
        function report() return show{<<n|count, n>>} end""",
    "a local that starts as nil": """
        local <<best|record>>
        function update() <<best = (best|record = (record>> or 0) + 1 end
        function report() return <<best|record>> end""",
    "a field": """
        local player = {<<x|left>> = 0, y = 0}
        function update() player.<<x|left>>, player.y = player.<<x|left>> + 1, player.y + 2 end
        function report() return show(player) end""",
    "a table and its field at once": """
        local <<p|hero>> = {<<hp|health>> = 9}
        function update() <<p.hp = p.hp|hero.health = hero.health>> - 1 end
        function report() return show(<<p|hero>>) end""",
    "a field of live objects": BALLS % ("", "{<<x|pos>> = 0, v = app.frame}", "<<b.x = b.x|b.pos = b.pos>> + b.v"),
    "a field whose old name is still in use": BALLS % (
        "local wind = {x = 2}", "{<<x|pos>> = 0, v = 1}", "<<b.x = b.x|b.pos = b.pos>> + wind.x"),
    "a field that no constructor sets": BALLS % ("", "{}", "<<b.t = (b.t|b.age = (b.age>> or 0) + 1"),
    "a field of a class": CLASS % ("self.<<t|age>> = 0", "<<self.t = self.t|self.age = self.age>> + 1"),
    "a class and a method": """
        local <<Ball|Orb>> = {}
        <<Ball.__index = Ball|Orb.__index = Orb>>
        function <<Ball:move|Orb:step>>() self.x = self.x + 1 end
        local all = {}
        function update()
          all[#all + 1] = setmetatable({x = 0}, <<Ball|Orb>>)
          for _, one in ipairs(all) do one:<<move|step>>() end
        end
        function report() return show(all) end""",
    "a closure's own local": """
        local function counter() local <<n|total>> = 0
          return function() <<n = n + 1; return n|total = total + 1; return total>> end end
        local first, later = counter()
        function update() later = later or counter(); last = first() .. " " .. later() end
        function report() return last end""",
    "a local that a coroutine sets": """
        local <<wave|round>> = 0
        local director = coroutine.wrap(function() for i = 1, 99 do <<wave|round>> = i; coroutine.yield() end end)
        function update() director() end
        function report() return <<wave|round>> end""",
    "the name of a state": """
        local state, ticks = "title", 0
        function update()
          if app.frame == 1 then state = <<"play"|"game">> end
          if state == <<"play"|"game">> then ticks = ticks + 1 end
        end
        function report() return state .. ticks end""",
    "a variable replaced by an unrelated one": """
        <<local laps = 0|local shown = 0>>
        function update() <<if app.frame > 0 then laps = laps * 2 + 1 end|>> end
        function report() return <<0|shown>> end""",
    "a local made global": """
        <<local |>>trail, n = {}, 0
        function update() n = n + 1; trail[n] = n end
        function report() return show(trail) end""",
    "a global made local": """
        <<|local >>trail, n = {}, 0
        function update() n = n + 1; trail[n] = n end
        function report() return show{trail, _G.n} end""",
    "a global that only frames set, made local": """
        <<|local n>>
        function update() n = (n or 0) + 1 end
        function report() return show{n, _G.n} end""",
    "a local with no value, made global": """
        <<local n|>>
        function update() n = (n or 0) + 1 end
        function report() return n end""",
    "locals gathered in a table": """
        <<local x, y, trail = 0, 5, {}|local player = {x = 0, y = 5, trail = {}}>>
        function update()
          <<x, y = x + 1, y + 2|player.x, player.y = player.x + 1, player.y + 2>>
          table.insert(<<trail, x|player.trail, player.x>>)
        end
        function report() return show(<<{x, y, trail}|player>>) end""",
    "locals gathered under shorter names": """
        <<local ball_x = 0
        local ball_y = 0|local ball = {x = 0, y = 0}>>
        function update()
          <<ball_x = ball_x|ball.x = ball.x>> + 1
          <<ball_y = ball_y|ball.y = ball.y>> + 2
        end
        function report() return <<ball_x .. ball_y|show(ball)>> end""",
    "a table taken apart": """
        <<local game = {score = 0, log = {}}|local score, log = 0, {}>>
        function update() <<game.score = game.score|score = score>> + 1; table.insert(<<game.|>>log, 1) end
        function report() return show{<<game.score, game.log|score, log>>} end""",
    "a field moved deeper": """
        local world = {<<enemies = {}|level = {enemies = {}}>>, t = 0}
        function update() world.t = world.t + 1; table.insert(world.<<|level.>>enemies, {born = world.t}) end
        function report() return show(world) end""",
    "a variable moved to a module": ("""
        <<local score, trail = 0, {}|local state = require("other")>>
        function update() <<score = score|state.score = state.score>> + 1; table.insert(<<|state.>>trail, 7) end
        function report() return show{<<score, trail|state.score, state.trail>>} end""", """
        return {score = 0, trail = {}}"""),
    "code moved to a module with its locals": ("""
        <<local sparks = {}
        local function emit() sparks[#sparks + 1] = {age = 0} end
        local function age()
          for _, s in ipairs(sparks) do s.age = s.age + 1 end return sparks end|local fx = require("other")>>
        function update() <<|fx.>>emit(); all = <<|fx.>>age() end
        function report() return show(all) end""", """
        local M = {}
        local sparks = {}
        function M.emit() sparks[#sparks + 1] = {age = 0} end
        function M.age() for _, s in ipairs(sparks) do s.age = s.age + 1 end return sparks end
        return M"""),
    "a table that becomes a module": ("""
        local player = <<{x = 0}
        function player.move() player.x = player.x + 1 end|require("other")>>
        function update() player.move() end
        function report() return player.x end""", """
        local M = {x = 0}
        function M.move() M.x = M.x + 1 end
        return M"""),
    "a table that the sketch has replaced": """
        local <<list|items>> = {}
        function update() <<list = {app.frame, table.unpack(list)}|items = {app.frame, table.unpack(items)}>> end
        function report() return show(<<list|items>>) end""",
    "a variable that was made when first needed": """
        <<|trail, t = {}, 0>>
        function update() <<trail = trail or {}; t = (t or 0)|t = t>> + 1; trail[t] = t end
        function report() return show(trail) end""",
}

CONSTRUCTORS = {
    "a constant": BALLS % ("local function new() return {x = 0<<|, v = 1>>} end", "new()", "b.x = b.x + <<1|b.v>>"),
    "a table for each": BALLS % (
        "", "{x = 0<<|, seen = {}>>}", "<<|if app.frame > 5 then table.insert(b.seen, 1) end>>"),
    "a file's local": BALLS % ("local SIZE, COLORS = 4, {'red'}", "{x = 0<<|, r = SIZE * 2, c = COLORS[1]>>}", ""),
    "a const local": BALLS % ("local SIZE <const> = 4", "{x = 0<<|, r = SIZE>>}", ""),
    "an argument that is also a field": BALLS % (
        "local function new(hp) return {hp = hp<<|, full = hp>>} end", "new(app.frame)", ""),
    "a new argument": BALLS % (
        "local function new(x<<|, r>>) return {x = x<<|, r = r>>} end", "new(app.frame<<|, 5>>)", ""),
    "an optional argument": BALLS % (
        "local function new(x<<|, r>>) return {x = x<<|, r = r or 3>>} end", "new(app.frame)", ""),
    "a local of the constructor": BALLS % (
        "local function new(x) <<|local twice = x * 2>> return {x = x<<|, y = twice + 1>>} end", "new(app.frame)", ""),
    "a random number": BALLS % ("", "{x = 0<<|, r = math.random(5, 5)>>}", ""),
    "a function": BALLS % ("local hits = 3", "{x = 0<<|, hit = function() return hits end>>}", "b.x = <<3|b.hit()>>"),
    "an assignment to a local table": BALLS % (
        "local function new() local b = {}; b.x = 0; <<|b.v = 1;>> return b end", "new()", "b.x = b.x + <<1|b.v>>"),
    "a nested table": BALLS % ("", "{id = 1, pos = {x = 0, y = 0<<|, z = 2>>}}", ""),
    "a class": CLASS % ("<<|self.speed = 2; self.double = self.speed * 2>>", "self.x = self.x + <<2|self.speed>>"),
    "a base class": """
        local function class(base)
          local c = {}
          c.__index = c
          return setmetatable(c, {__index = base, __call = function(k, ...)
            local o = setmetatable({}, k); o:init(...); return o
          end})
        end
        local Body = class()
        function Body:init(x) self.x = x; <<|self.mass = 2>> end
        local Ship = class(Body)
        function Ship:init(x) Body.init(self, x); self.fuel = 9; <<|self.shield = true>> end
        local all = {}
        function update() all[#all + 1] = app.frame % 2 == 0 and Ship(app.frame) or Body(app.frame) end
        function report() return show(all) end""",
    "one of two with the same keys": """
        local bullets, enemies = {}, {}
        local function enemy() return {x = 1, y = 2<<|, hp = 3>>} end
        function update()
          table.insert(bullets, {x = 1, y = 2})
          enemies[#enemies + 1] = enemy()
        end
        function report() return show{bullets, enemies} end""",
    "one of two kinds in one list": """
        local all = {}
        function update()
          all[#all + 1] = {kind = "coin", x = 1<<|, worth = 5>>}
          all[#all + 1] = {kind = "rock", x = 1}
          all[#all + 1] = {x = 1, y = 2, vx = 0, vy = 0}
        end
        function report() return show(all) end""",
    "a deleted field": BALLS % ("", "{x = 0<<, glow = true|>>}", ""),
    "an edited number": BALLS % ("", "{x = 0, r = <<3|5>>}", "b.x = b.x + 1"),
    "an edited local": BALLS % ("local SIZE = <<4|8>>", "{x = 0, r = SIZE / 2}", "b.x = b.x + 1"),
    "an edited colour": BALLS % ("", "{x = 0, color = {1, <<0|0.5>>, 0}}", "b.x = b.x + 1"),
    "an edited row of a table of kinds": BALLS % (
        "local KINDS = {{r = 1}, {r = <<2|7>>}}\n"
        "local function new(kind) local def = KINDS[kind]; return {kind = kind, r = def.r} end",
        "new(app.frame // 2 % 2 + 1)", ""),
    "a palette of tables": BALLS % (
        "local palette = {{1, 0, 0}, {0, <<1|0.5>>, 0}}", "{c = palette[#balls % 2 + 1]}", ""),
    "a palette of strings": BALLS % (
        "local palette = {'#f00', <<'#0f0'|'#00f'>>}", "{c = palette[#balls % 2 + 1]}", ""),
    "a palette of vectors": BALLS % (
        "local palette = {vec2(1, 0), vec2(0, <<0|1>>)}", "{c = palette[#balls % 2 + 1], v = vec2(0, 0)}", ""),
    **{f"a palette from {before} to {after}": BALLS % (
        f"local palette = {{<<{before}, {before.replace('1', '2')}|{after}, {after.replace('1', '2')}>>}}",
        "{c = palette[#balls % 2 + 1]}", "")
       for before, after in [("{1, 0}", "'#1'"), ("'#1'", "{1, 0}"), ("{1, 0}", "vec2(1, 0)")]},
    "a field that gives way to another": BALLS % ("", "{<<size = 4|hue = 0.5>>}", ""),
    "a palette that grows": BALLS % ("local palette = {{1}, {<<2|3>>}<<|, {4}>>}", "{c = palette[2]}", ""),
    "a shared table that each now has for itself": BALLS % (
        "local shared = {}", "{x = 0, own = <<shared|{}>>}", "if app.frame > 5 then table.insert(b.own, 1) end"),
}

LISTS = {
    "an edited item": """
        local list = {<<1|5>>, 2}
        function update() list[#list + 1] = 7 end
        function report() return show(list) end""",
    "items added and removed": """
        local list = {<<"a", "b", "c"|"a", "x", "y", "c", "d">>}
        function update() list[#list + 1] = app.frame end
        function report() return show(list) end""",
    "a list that grows at its front": """
        local list = {<<"a", "b"|"b", "c", "d">>}
        function update() table.insert(list, 1, app.frame) end
        function report() return show(list) end""",
    "a first item": """
        local list = {<<|{name = "wall"}>>}
        function update() list[#list + 1] = {name = "coin", id = app.frame} end
        function report() return show(list) end""",
    "the last item taken out": """
        local list = {<<{name = "wall"}|>>}
        function update() list[#list + 1] = {name = "coin", id = app.frame} end
        function report() return show(list) end""",
    "fewer stars": """
        local stars = {}
        for i = 1, <<90|60>> do stars[i] = {id = i, x = 0} end
        function update() for _, s in ipairs(stars) do s.x = s.x + s.id end end
        function report() return show(stars) end""",
    "one of the enemies deleted, after another has died": """
        local enemies = {{name = "a", t = 0}, <<{name = "b", t = 0}, |>>{name = "c", t = 0}}
        function update()
          if app.frame == 1 then table.remove(enemies, 1); table.insert(enemies, {name = "d", t = 0}) end
          for _, e in ipairs(enemies) do e.t = e.t + e.name:byte() end
        end
        function report() return show(enemies) end""",
    "reordered records": """
        local planets = {<<{r = 1, a = 0}, {r = 2, a = 0}, {r = 3, a = 0}|
          {r = 3, a = 0}, {r = 1, a = 0}, {r = 2, a = 0}>>}
        function update() for _, p in ipairs(planets) do p.a = p.a + p.r end end
        function report() return show(planets) end""",
    "records reordered and edited": """
        local all = {<<{name = "a", r = 1, t = 0}, {name = "b", r = 1, t = 0}|
          {name = "b", r = 2, t = 0}, {name = "a", r = 1, t = 0}>>}
        function update() for _, p in ipairs(all) do p.t = p.t + p.name:byte() end end
        function report() return show(all) end""",
    "a formula that gives each record its neighbour's value": """
        local all = {}
        for i = 1, 5 do all[i] = {r = i<<| + 1>>, t = 0} end
        function update() for i, p in ipairs(all) do p.t = p.t + i end end
        function report() return show(all) end""",
    "a painted map": """
        local map = {{0, 0, 0}, {0, <<0|1>>, 0}<<|, {1, 1, 1}>>}
        function update() if app.frame == 1 then map[1][3], map[2][1] = 5, 6 end end
        function report() return show(map) end""",
    "a grid whose rows are made anew each frame": """
        local W, grid = <<2|3>>, {}
        for y = 1, W do grid[y] = {}; for x = 1, W do grid[y][x] = 0 end end
        function update()
          local new = {}
          for y = 1, W do new[y] = {}; for x = 1, W do new[y][x] = grid[y][x] + (x + y == 2 and 1 or 0) end end
          grid = new
        end
        function report() return show(grid) end""",
    **{f"a row {row} that both have made": f"""
        local grid = {{}}
        local function put(row, name) grid[row] = grid[row] or {{}}; grid[row][name] = true end
        put(1, "wall"); <<|put({row}, "rock")>>
        function update() if app.frame == 2 then put({row}, "coin") end end
        function report() return show(grid) end""" for row in (2, 7)},
    "a row that only the sketch still needs": """
        local grid = {}
        local function put(row, name) grid[row] = grid[row] or {}; grid[row][name] = true end
        put(1, "wall"); <<put(7, "rock")|>>
        function update() if app.frame == 2 then put(7, "coin") end end
        function report() return show(grid) end""",
    "a cell with a count": """
        local cells = {}
        local function put(key, item)
          cells[key] = cells[key] or {count = 0, items = {}}
          local cell = cells[key]
          cell.count = cell.count + 1
          table.insert(cell.items, item)
        end
        put("a", "wall"); <<|put("b", "rock")>>
        function update() if app.frame == 2 then put("b", "coin") end end
        function report() return show(cells) end""",
    "a new system": """
        local move = {members = {}}
        function move.run(e) e.x = e.x + 1 end
        <<|local idle = {members = {}}; function idle.run() end>>
        local world, late = {systems = {<<|idle, >>move}}, {x = 0}
        function update()
          for _, s in ipairs(world.systems) do
            if app.frame == 2 then table.insert(s.members, late) end
            for _, e in ipairs(s.members) do s.run(e) end
          end
        end
        function report() return late.x end""",
    "a counter": """
        local next_id, all = 0, {}
        local function spawn() next_id = next_id + 1; all[#all + 1] = true end
        spawn(); <<|spawn()>>
        function update() spawn() end
        function report() return next_id .. " " .. #all end""",
    "a set with an edited member": """
        local set = {[{name = "a", r = <<1|2>>, t = 0}] = true}
        function update() for item in pairs(set) do item.t = item.t + 1 end end
        function report() return show((next(set))) end""",
    **{f"{first} and {second} stop sharing": f"""
        local {first} = {{n = 0}}
        local {second} = <<{first}|{{n = 0}}>>
        function update() {first}.n = {first}.n + 1 end
        function report() return show{{a, b, a == b}} end""" for first, second in ("ab", "ba")},
    "two fields stop sharing an empty table": """
        local world = {}
        world.seen = {}
        world.kept = <<world.seen|{}>>
        function update() table.insert(world.seen, 1) end
        function report() return show(world) end""",
}

CLOSURES = {
    "a tween": """
        local tweens, out = {}, {}
        local function tween(id) local t = 0; return function() t = t + 1; out[id] = t * <<1|10>> end end
        function update()
          tweens[#tweens + 1] = tween(#tweens + 1)
          for _, step in ipairs(tweens) do step() end
        end
        function report() return show(out) end""",
    "one that uses a new local and a global": """
        <<|local SCALE = 3>>
        local get
        function update() local frame = app.frame
          get = get or function() return <<frame|math.abs(frame - SCALE)>> end end
        function report() return get() end""",
    "two on one line, below a new function": """
        <<|local function helper() return function() return "no" end end>>
        local a, b
        function update() a, b = a or function() return <<1|2>> end, b or function() return <<3|4>> end end
        function report() return a() .. b() end""",
    "methods that share a private variable": """
        local function account()
          local sum = 0
          return {add = function() sum = sum + 1 end, get = function() return <<sum|-sum>> end}
        end
        function update() mine = mine or account(); mine.add() end
        function report() return mine.get() end""",
    "a function that is renamed and edited": """
        local function <<play|game>>() return <<1|2>> end
        function update() state = state or <<play|game>> end
        function report() return state() end""",
}

SHOW = """
function show(value)
  if type(value) ~= "table" then return type(value) == "function" and "function" or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = tostring(key) .. "=" .. show(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end"""


def save(session, case, index):
    main, other = (case, "") if isinstance(case, str) else case
    session.save("main.lua", side(main, index) + SHOW)
    session.save("other.lua", side(other, index))


def report_after(session, case, versions):
    """Restarts on the first version, and saves each of the others five frames after the last."""
    for number, index in enumerate(versions):
        save(session, case, index)
        if number == 0:
            session.command("restart")
        session.step(5)
    return session.errors() or session.eval("report()")


@pytest.mark.parametrize("cases", [RENAMES, CONSTRUCTORS, LISTS, CLOSURES],
                         ids=["renames", "constructors", "lists", "closures"])
def test_an_edit_gives_what_the_edited_file_would_have_reached(live, cases):
    session = live("--")
    wrong = []
    for name, case in cases.items():
        merged, expected = report_after(session, case, [0, 1, 1]), report_after(session, case, [1, 1, 1])
        assert isinstance(expected, str), (name, expected)
        if merged != expected:
            wrong.append(f"{name}:\n  {merged}\n  {expected}")
    assert not wrong, "\n".join(wrong)


def line_ends(session):
    return re.findall(r"reloaded in [\d.]+ ms(.*)", session.log)


# The state stands still for the three frames between the two saves, so it has had six of the nine.
COMMENTED_OUT = {
    "its use": ("trail", """
        local trail = {}
        function update() <<|-- |>>trail[#trail + 1] = 1; count = #trail
        end"""),
    "its declaration": ("n", """
        <<|-- |>>local n = 0
        function update() <<|-- |>>n = n + 1; count = n
        end"""),
    "a global": ("all", """
        <<|-- |>>all = {{t = 0, step = function(self) self.t = self.t + <<1|1|1 + 0>> end}}
        function update() <<|-- |>>all[1]:step(); count = all[1].t
        end"""),
    "a field": ("player.t", """
        player = {x = 0, <<|-- |>>t = 0
        }
        function update() <<|-- |>>player.t = player.t + 1; count = player.t
        end"""),
    "a closure": ("tick", """
        local function counter() local n = 0; return function() n = n + 1; return n end end
        <<|-- |>>local tick = counter()
        function update() <<|-- |>>count = tick()
        end"""),
    "a canvas": ("canvas", """
        <<|-- |>>local canvas = gfx.new_canvas(1, 1)
        function draw() <<|do return end|>>
          <<|--[[|>> gfx.canvas(canvas); gfx.blend("add"); gfx.color(1 / 255, 0, 0); gfx.rect(0, 0, 1, 1)
          count = math.floor(canvas:get_pixel(0, 0) * 255 + 0.5) --]]
        end"""),
}


@pytest.mark.parametrize("name", COMMENTED_OUT)
def test_what_is_commented_out_is_named_and_comes_back(live, name):
    variable, template = COMMENTED_OUT[name]
    session = run_edits(live, template, saves=2)
    assert session.eval("count") == "6" and line_ends(session) == [f"; set aside: {variable}", ""]


def test_what_is_set_aside_is_dropped_by_name_after_a_hundred_saves(live):
    session = run_edits(live, "<<local n = 0; function update() n = n + 1 end|x = 0>>")
    for version in range(101):
        session.save("main.lua", f"x = 0 -- {version}")
        session.step()
    assert line_ends(session) == ["; set aside: n"] + [""] * 100 + ["; dropped: n"]


def test_a_deleted_item_is_named_only_if_it_had_state(live):
    session = run_edits(live, """
        moving, still = {<<{t = 0}|>>}, {<<{t = 0}|>>}
        function update() for _, item in ipairs(moving) do item.t = item.t + 1 end end""")
    assert line_ends(session) == ["; dropped: moving[]"]


def test_the_save_that_mends_a_nan_brings_the_numbers_back(live):
    session = run_edits(live, """
        local x, v, balls, never = 0, vec2(0, 0), {}, 0 / 0
        function update()
          local step = <<1|0 / 0|1>>
          if app.frame == 0 then balls[1] = {y = 10} end
          x, v, balls[1].y = x + step, v + vec2(step, 1), balls[1].y + step
        end
        function report() return ("%g %g %g %g %s"):format(x, v.x, v.y, balls[1].y, never ~= never) end""", saves=2)
    assert session.eval("report()") == "6 6 9 16 true"
    assert line_ends(session) == ["", "; no longer NaN: balls[].y, v, x"]


def test_mending_a_nan_keeps_its_kind_of_number_and_leaves_infinities_that_are_meant(live):
    session = run_edits(live, """
        speed, best, ball = 3.0, {}, {x = 1, v = 2}
        function update() <<speed, best.score, ball.x, ball.v = 0 / 0, 1 / 0, 0 / 0, 1 / 0|>> end""")
    assert session.eval("table.concat({speed, best.score, ball.x, ball.v}, ' ')") == "3.0 inf 1 2"


def test_a_coroutine_that_turns_to_another_variable_starts_over(live):
    session = run_edits(live, """
        local a, b = 0, 0
        local step = coroutine.wrap(function() for i = 1, 99 do <<a|b>> = i; coroutine.yield() end end)
        function update() step(); both = a .. " " .. b end""")
    assert session.eval("both") == "3 3"


def test_values_of_the_moment_rewrite_no_field_and_are_named_in_a_new_one(live):
    session = run_edits(live, """
        local count = 0
        all = {}
        function update() count = count + 1; all[count] = {hp = count<<| * 10, born = app.time>>} end""")
    assert session.eval("all[2].hp .. ' ' .. all[3].hp .. ' ' .. all[4].hp") == "2 3 40"
    assert line_ends(session) == ["; older objects got today's value: born"]


def test_two_fields_become_a_vector(live):
    session = run_edits(live, """
        all = {}
        local function new(x, y) return {<<x = x, y = y|pos = vec2(x, y)>>} end
        function update()
          all[#all + 1] = new(10 * app.frame, 7)
          for _, b in ipairs(all) do <<b.x = b.x + 1|b.pos = b.pos + vec2(1, 0)>> end
        end""")
    assert session.eval("all[1].pos == vec2(6, 7) and all[3].pos == vec2(24, 7)") == "true"


def test_a_field_that_older_objects_cannot_get_is_explained(live):
    session = run_edits(live, """
        local balls = {}
        function update()
          for i = 1, 2 do balls[#balls + 1] = {x = 0<<|, lane = i>>} end
          for _, b in ipairs(balls) do b.x = b.x + <<1|b.lane>> end
        end""")
    message = session.errors()[0]["message"]
    assert "older objects lack the new field 'lane'" in message and "Shift+F5" in message
    session.command("replay")
    session.step()
    assert session.errors() == []


def test_a_closure_whose_code_is_deleted_does_not_get_its_neighbours(live):
    session = run_edits(live, """
        function update()
          <<first = first or function() return "first" end|>>
          second = second or function() return "second" end
        end""")
    assert session.eval("first() .. ' ' .. second()") == "first second"


def test_a_suspended_coroutine_with_old_code_is_named(live):
    session = run_edits(live, """
        function update()
          worker = worker or coroutine.wrap(function() while true do coroutine.yield(<<1|2>>) end end)
          worker()
        end""")
    assert line_ends(session) == ["; still on old code: main.lua:3"]


def test_a_late_module_that_appends_to_a_grown_list_is_listed_once(live):
    session = run_edits(live, """
        systems = {"first"}
        function update() table.insert(systems, app.frame); require("late") end -- <<a|b>>""",
                        late="table.insert(systems, <<'old'|'new'>>)")
    assert sorted(session.eval("table.concat(systems, ' ')").split()) == [*"012345", "first", "new"]
