"""What depends on the heap repeats from run to run, after a seek and after a save."""

import pytest

from harness import run, write

NOISY = """
    local inks, trace = { red = 1, green = 2, blue = 3, white = 4 }, {}
    local weak = setmetatable({}, { __mode = "v" })
    function update()
      for i = 1, 300 do
        inks["ink" .. math.random(50)], weak[i] = i % 2 == 0 or nil, {}
        setmetatable({}, { __gc = function() finalized = (finalized or 0) + 1 end })
      end
      gfx.new_texture(64, 64)
      local count = 0
      for _ in pairs(weak) do count = count + 1 end
      trace[#trace + 1] = ("%s %s %s %d %f"):format(next(inks), {}, finalized, count, collectgarbage("count"))
    end
    function traced() return table.concat(trace, "; ") end
"""


def test_two_runs_collect_and_place_objects_alike(tmp_path):
    write(tmp_path, {"main.lua": NOISY + "function draw() if app.frame == 20 then print(traced()) end end"})
    first, second = (run("render", "main.lua", "--size", "8x8", "--frame", 20, "-o", "out.png", cwd=tmp_path).stdout
                     for _ in range(2))
    assert first.count("table: 0x") == 21 and first == second


def test_a_replay_collects_and_places_objects_as_the_first_run_did(live):
    session = live(NOISY)
    session.step(70)
    first = session.eval("traced()")
    session.command("seek 10")
    session.step(60)
    assert first.count("table: 0x") == 70 and session.eval("traced()") == first


@pytest.mark.parametrize("key", ["function() end", "{ size = 1 }", "coroutine.create(print)"])
def test_a_save_keeps_the_order_of_keys_that_are_objects(live, key):
    text = f"""
        held = {key}
        names = {{ [held] = "early" }}
        function update() names[{{}}] = app.frame end
        function listed()
          local list = {{}}
          for _, name in pairs(names) do list[#list + 1] = name end
          return table.concat(list, " ")
        end"""
    session = live(text)
    session.step(2)
    assert session.eval("listed()") == "early 0 1"
    session.save("main.lua", text.replace("size = 1", "size = 2") + " -- a comment")
    session.step()
    assert session.eval("listed()") == "early 0 1 2"
