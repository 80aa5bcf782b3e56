"""Random sketches, in which a save of comments, or one that is undone, must leave no trace."""

import random

import pytest

# `describe` spells out everything that can be reached, numbering objects as it meets them, so sharing shows.
PRELUDE = """
local function counter(n) return function() n = n + 1; return n end end
local function holder(held) return function() return held end end
local function ticker(n) return coroutine.wrap(function() while true do n = n + 1; coroutine.yield(n) end end) end
local Class = {}
Class.__index = Class
function Class:age() return self.n end

local function describe(value, seen, out)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" then out[#out + 1] = tostring(value); return out end
  if seen[value] then out[#out + 1] = "#" .. seen[value]; return out end
  seen[value] = #out
  out[#out + 1] = kind .. tostring(getmetatable(value) == Class)
  if kind == "function" then return describe(value(), seen, out) end
  for _, key in ipairs{1, 2, 3, 4, "n", "p", "q"} do describe(value[key], seen, out) end
  local tags = {}
  for key, tag in pairs(value) do
    if type(key) == "table" then tags[#tags + 1] = tag .. "=" .. key.n end
  end
  table.sort(tags)
  out[#out + 1] = table.concat(tags, "+")
  return out
end
local function put(into, key, value) if type(into) == "table" then into[key] = value end end
local function get(from, key) if type(from) == "table" then return from[key] end end
local function poke(value)
  if type(value) == "function" then value() end
  if type(value) ~= "table" then return end
  value.n = math.random(100)
  for key, tag in pairs(value) do if type(key) == "table" then key.n = key.n + tag end end
end
"""
LOCALS, GLOBALS = ["a", "b", "c", "n", "held"], ["G", "H"]
NAMES = LOCALS + GLOBALS
KEYS = ["1", "2", "3", "'p'", "'q'"]


def value(chance, depth=2):
    def part():
        return value(chance, depth - 1)

    simple = [lambda: chance.choice(NAMES), lambda: chance.choice(NAMES), lambda: "{}", lambda: "counter(0)",
              lambda: chance.choice(["0", "0.5", "0/0", "nil", "false", "'text'", "vec2(1, 2)", "math.random(9)"]),
              lambda: f"get({chance.choice(NAMES)}, {chance.choice(KEYS)})", lambda: "{n = 0}",
              lambda: "{[{n = 0}] = 1, [{n = 0}] = 2, [{n = 0}] = 3}", lambda: "ticker(0)"]
    compound = [lambda: f"{{{part()}, {part()}}}", lambda: f"{{p = {part()}, q = {part()}}}",
                lambda: f"setmetatable({{p = {part()}}}, Class)", lambda: f"holder({part()})",
                lambda: f"function() return {chance.choice(NAMES)} end"]
    return chance.choice(compound if depth and chance.random() < 0.5 else simple)()


def statement(chance):
    first, second = chance.sample(NAMES, 2)
    return chance.choice([f"{first} = {value(chance)}", f"{first}, {second} = {second}, {first}",
                          f"put({first}, {chance.choice(KEYS)}, {value(chance)})",
                          f"poke({first})", f"poke(get({first}, {chance.choice(KEYS)}))"])


def top_level(chance):
    return [f"{name} = {value(chance)}" for name in NAMES] + [statement(chance) for _ in range(6)]


def sketch(top, update):
    report = "function report() return table.concat(describe({{a, b, c, n}, held, G, H}, {}, {}), ' ') end"
    return "\n".join([PRELUDE, "local " + ", ".join(LOCALS), *top, "function update()", *update, "end", report])


def history(session, seed, saves):
    """Restarts on the seed's sketch, and reports after each frame; `saves` may save before each."""
    chance = random.Random(seed)
    top = top_level(chance)
    update = [f"if app.frame % {chance.randint(1, 4)} == 0 then {statement(chance)} end" for _ in range(6)]
    session.save("main.lua", sketch(top, update))
    session.command("restart")
    reports = []
    for frame in range(6):
        if saves and frame and chance.random() < 0.6:
            session.save("main.lua", f"-- {frame}\n" * frame + sketch(top, update))
        elif saves and frame:
            session.save("main.lua", sketch(top_level(chance), ["a, G = {}, put(b, 1, math.random())", "error()"]))
        session.step()
        reports.append(session.eval("report()"))
    return reports


@pytest.mark.parametrize("first", range(0, 150, 50))
def test_comments_and_undone_saves_leave_no_trace(live, first):
    session = live("--")
    for seed in range(first, first + 50):
        assert history(session, seed, saves=True) == history(session, seed, saves=False), seed
    assert "undone" in session.log and "reloaded" in session.log
    assert "paused" not in session.log and "started over" not in session.log
