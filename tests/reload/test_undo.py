"""A failed save leaves no trace, and a sketch that has gone back in time takes the saved files again."""

import pytest

WALKER = """
    function move(i) position = math.floor(i) end
    function life() for i = 1, math.huge do move(i) coroutine.yield() end end
    function update()
      count = (count or 0) + 1
      walk = walk or coroutine.wrap(life)
      walk()
    end"""
HISTORIES = pytest.mark.parametrize("history", [0, 256])


@HISTORIES
def test_a_coroutine_outlives_a_typo(live, history):
    session = live(WALKER, "--history", history)
    session.step(5)
    session.save("main.lua", WALKER.replace("floor", "flor"))
    session.step(2)
    assert "flor" in session.errors()[0]["message"]
    session.save("main.lua", WALKER)
    session.step(3)
    assert session.errors() == [] and session.eval("position .. ' ' .. count") == "10 10"


def test_a_coroutine_outlives_a_typo_that_strikes_later(live):
    session = live(WALKER)
    session.step(5)
    session.save("main.lua", WALKER.replace("math.floor(i)", "i < 9 and i or typo()"))
    session.step(3)
    session.send("step")
    assert "typo" in session.errors()[0]["message"]
    session.save("main.lua", WALKER)
    session.step(2)
    assert session.errors() == [] and session.eval("position .. ' ' .. count") == "10 10"


PAINTER = """
    local canvas, spare = gfx.new_canvas(64, 48), gfx.new_texture(4, 4)
    local sparks = gfx.new_particles { count = 200, rate = 600, life = 2, size = 4 }
    function update(dt) sparks:update(dt) end
    function draw()
      gfx.canvas(canvas) gfx.color(math.random(), 0, 1) gfx.rect(app.frame * 4, 0, 4, 9) gfx.canvas()
      gfx.color(1, 1, 1) gfx.image(canvas, 0, 0) gfx.image(spare, 0, 40)
      gfx.translate(32, 30) gfx.draw(sparks)
      trace = (trace or "") .. tostring({})
      --[[frame]]
    end
    --[[top level]]"""
WRECK = "gfx.canvas(canvas) gfx.clear(0, 1, 0) sparks:update(1) spare:release() math.random() collectgarbage() oops()"


@HISTORIES
@pytest.mark.parametrize("place", ["--[[frame]]", "--[[top level]]"])
def test_after_a_failed_save_the_run_is_the_undisturbed_one(live, history, place):
    session = live(PAINTER, "--history", history)
    session.step(8)
    expected = session.picture().tobytes(), session.eval("trace")
    session.command("restart")
    session.step(4)
    session.save("main.lua", PAINTER.replace(place, WRECK))
    session.step(4)
    assert "oops" in session.errors()[0]["message"]
    assert (session.picture().tobytes(), session.eval("trace")) == expected


def test_a_sketch_that_holds_the_registry_takes_saves(live):
    text = "registry, count = debug.getregistry(), 0 function update() count = count + 1 end"
    session = live(text)
    for number in range(4):
        session.step(2)
        session.save("main.lua", f"{text} -- {number}")
    assert session.eval("count") == "8"


def adder(amount, top_level="", frame=""):
    return f"total = 0 function amount() return {amount} end function update() {frame} total = total + amount() end\n" \
        + top_level


def test_going_back_applies_the_newest_files_quietly(live):
    session = live(adder(1, "print('top level')"))
    session.step(10)
    session.save("main.lua", adder(100, "print('top level')"))
    session.step(10)
    for frame, total in (4, 4), (15, 510), (7, 7):
        session.command(f"seek {frame}")
        assert session.eval("total .. ' ' .. amount()") == f"{total} 100"
    session.step(2)
    assert session.eval("total") == "207"
    assert session.log.count("reloaded") == 1 and session.log.count("top level") == 2


@pytest.mark.parametrize("mistake", [{"top_level": "end"}, {"top_level": "oops()"}, {"frame": "oops()"}], ids=str)
def test_going_back_under_broken_files_runs_the_last_good_save(live, mistake):
    session = live(adder(1))
    session.step(10)
    session.save("main.lua", adder(100))
    session.step(5)
    session.save("main.lua", adder(7, **mistake))
    session.step(5)
    for _ in range(2):
        session.command("seek 4")
        assert len(session.errors()) == 1
        session.step(2)
        assert session.eval("total") == "204" and len(session.errors()) == 1
    assert session.log.count("error:") == 1
    session.save("main.lua", adder(7))
    session.step()
    assert session.eval("total") == "211" and session.errors() == []


def test_broken_files_that_never_stepped_do_not_become_the_last_good_save(live):
    session = live(adder(1))
    session.step(10)
    session.save("main.lua", adder(100))
    session.step()
    session.save("main.lua", adder(7, frame="oops()"))
    session.step()
    session.command("seek 4")
    session.save("main.lua", adder(7, frame="oops_again()"))
    session.step(2)
    assert session.eval("total") == "204"


def test_a_save_that_the_state_refused_runs_from_an_earlier_moment(live):
    session = live(adder(1))
    session.step(10)
    session.save("main.lua", adder(-1, frame="assert(total < 5)"))
    session.step()
    assert session.errors()
    session.command("seek 3")
    session.step(2)
    assert session.eval("total") == "1" and session.errors() == []
