"""A save gives each random call of the top level the numbers that it had, and a fresh run draws one stream."""

import subprocess

import pytest

from harness import found

SKETCH = """math.randomseed(7)
local function between(low, high) return low + math.random() * (high - low) end
local function flock(count)
  local list = {}
  for i = 1, count do
    list[i] = {
      x = between(0, 100),
      kind = math.random(5),
    }
  end
  return list
end
birds = flock(3)
bats = flock(3)
stars = {}
for i = 1, 3 do stars[i] = { x = math.random(), y = math.random(100) } end
math.randomseed()
moon = math.random()
local function show(list) return ("%s %s %s"):format(list[1].x, list[3].x, list[3].kind or list[3].y) end
summary = table.concat({ show(birds), show(bats), show(stars), moon }, " ")
"""

EDITS = {
    "a longer loop": ("birds = flock(3)", "birds = flock(9)"),
    "a call above": ("birds =", "local wind = math.random()\n\nbirds ="),
    "another caller": ("birds =", "moths = flock(3)\nbirds ="),
    "a copied line": ("stars = {}", "dust = {}\nfor i = 1, 3 do dust[i] = { x = math.random(), "
                      "y = math.random(100) } end\nstars = {}"),
    "a field in front": ("{ x = math.random(), y", "{ z = math.random(), x = math.random(), y"),
    "a field in a helper": ("      x = b", "      size = between(1, 2),\n      x = b"),
    "lines swapped": ("birds = flock(3)\nbats = flock(3)", "bats = flock(3)\nbirds = flock(3)"),
    "a loop moved into a function": ("for i = 1, 3 do stars[i] = { x = math.random(), y = math.random(100) } end",
                                     "local function fill()\n  for i = 1, 3 do\n    stars[i] = { x = math.random(),\n"
                                     "y = math.random(100) }\n  end\nend\nfill()"),
    "a helper renamed": ("between", "uniform"),
    "a call rewritten": ("{ x = math.random(), y", "{ x = between(0, 1), y"),
}


def under_lua(text):
    text = text.replace("math.randomseed()", "")
    return subprocess.check_output([found("lua"), "-e", text + "print(summary)"], text=True).split()[:-1]


@pytest.mark.parametrize("is_module", [False, True], ids=["main file", "module"])
def test_an_edit_leaves_the_other_numbers_alone(live, is_module):
    name = "sky.lua" if is_module else "main.lua"
    session = live({"main.lua": "first = math.random() require('sky')", name: SKETCH})
    session.step()
    summary = session.eval("summary")
    assert summary.split()[:-1] == under_lua(SKETCH)
    for edit, (old, new) in EDITS.items():
        for text in (SKETCH.replace(old, new), SKETCH):
            assert old in SKETCH
            session.save(name, text)
            session.step()
            assert session.errors() == [] and session.eval("summary") == summary, edit


def test_new_calls_get_new_numbers_and_a_new_seed_or_a_restart_one_stream(live):
    session = live(SKETCH)
    session.step()
    longer = SKETCH.replace("birds = flock(3)", "birds = flock(9)")
    session.save("main.lua", longer)
    session.step()
    values = session.eval("(function() local t = '' for _, l in ipairs{birds, bats} do "
                          "for _, b in ipairs(l) do t = t .. b.x .. ' ' end end return t end)()").split()
    assert len(set(values)) == 12
    session.command("restart")
    assert session.eval("summary").split()[:-1] == under_lua(longer) != under_lua(SKETCH)
    reseeded = longer.replace("seed(7)", "seed(8)")
    session.step()
    session.save("main.lua", reseeded)
    session.step()
    assert session.eval("summary").split()[:-1] == under_lua(reseeded)


def test_a_failed_save_and_a_seek_change_no_number(live):
    main = SKETCH + "function update() drawn = math.random() end"
    session = live(main)
    session.step(3)
    expected = session.eval("summary .. drawn")
    session.save("main.lua", "math.randomseed(7) other = math.random() typo()")
    session.step()
    session.save("main.lua", main.replace("birds = flock(3)", "birds = flock(4)"))
    session.step()
    session.command("seek 3")
    assert session.eval("summary .. drawn") == expected
