"""Seeking, looping and replaying, through --control. The sketches count, so arithmetic gives each right value."""

import re

import pytest

# `sum` adds up the mouse's x, `keys` lists what happened to the A key, and the canvas gains a column each frame.
COUNTER = """
local canvas = gfx.new_canvas(64, 48)
local gain = 1
count, sum, keys = 0, 0, ""
local counter = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(i) end end)
function update()
  count, turns = count + gain, counter()
  sum = sum + input.mouse()
  if input.pressed("a") then keys = keys .. "+" .. app.frame end
  if input.released("a") then keys = keys .. "-" .. app.frame end
  --[[more]]
end
function draw()
  gfx.canvas(canvas)
  gfx.rect(app.frame % 64, 0, 1, 48)
  gfx.canvas()
  gfx.image(canvas, 0, 0)
end
"""
DOUBLED = COUNTER.replace("count + gain", "count + 2 * gain")


def do(session, *lines):
    for line in lines:
        answer = session.command(line)
    return answer


def frame(session):
    return session.command("status")["frame"]


def columns(session):
    picture = session.picture()
    return sum(picture.getpixel((x, 5))[0] > 128 for x in range(64))


@pytest.mark.parametrize("history", [256, 0])
def test_a_seek_gives_the_state_and_picture_from_before_its_frame(live, history):
    session = live(COUNTER, "--history", history)
    do(session, "mouse 2 0", "step 20", "mouse 5 0", "step 30")
    for target in 33, 7, 50, 1, 20, 49, 60, 21:
        assert do(session, f"seek {target}")["frame"] == target
        assert session.eval("count .. ' ' .. turns") == f"{target} {target}"
        assert float(session.eval("sum")) == 2 * min(target, 20) + 5 * max(target - 20, 0)
        assert columns(session) == target
    do(session, "seek 0")
    assert session.eval("count") == "0" and session.log == ""


def test_playing_on_repeats_the_input_under_the_saved_code(live):
    session = live(COUNTER)
    do(session, "step 10", "press a", "step 5", "release a", "step 5")
    session.save("main.lua", DOUBLED)
    do(session, "seek 8")
    assert session.eval("count") == "8"
    session.step(12)
    assert session.eval("count .. keys") == f"{8 + 2 * 12}+10-15"
    do(session, "seek 10")
    assert session.eval("count") == "12"
    assert session.log.count("reloaded") == 1


def test_looking_back_leaves_the_later_history_as_it_was(live):
    session = live(COUNTER)
    session.step(10)
    session.save("main.lua", DOUBLED)
    do(session, "step 10", "eval count = count + 100", "step 10")
    for target, count in (3, 3), (25, 140), (10, 10), (11, 12), (20, 130), (19, 28), (30, 150):
        do(session, f"seek {target}")
        assert session.eval("math.floor(count)") == str(count)


def test_input_takes_over_and_leaves_no_key_held(live):
    session = live(COUNTER)
    do(session, "mouse 1 0", "press a", "step 10", "release a", "step 10", "seek 5", "mouse 3 0", "step 20")
    assert session.eval("keys") == "+0-5" and float(session.eval("sum")) == 5 + 3 * 20
    do(session, "seek 2", "step 23")
    assert session.eval("keys") == "+0-5" and float(session.eval("sum")) == 5 + 3 * 20


def test_a_seek_undoes_a_take_over_that_has_run_no_frame(live):
    session = live(COUNTER)
    do(session, "mouse 1 0", "step 20", "seek 5", "mouse 3 0", "seek 6", "step 14")
    assert float(session.eval("sum")) == 20


def test_seeking_back_recovers_what_a_save_started_over(live):
    session = live(COUNTER)
    session.step(40)
    session.save("main.lua", COUNTER.replace("= 0, 0,", "= 1000, 0,"))
    session.step(3)
    assert session.eval("count") == "1003"
    session.save("main.lua", COUNTER)
    do(session, "step", "seek 40", "step 2")
    assert session.eval("count") == "42"


def test_each_turn_of_a_loop_starts_as_it_was_then_with_the_saved_code(live):
    session = live(COUNTER)
    do(session, "mouse 1 0", "step 30")
    assert do(session, "loop 10:20")["frame"] == 10
    assert do(session, "step 10")["frame"] == 10
    session.step(4)
    session.save("main.lua", DOUBLED)
    session.step(5)
    assert session.eval("count") == "24"
    for _ in range(3):
        session.step(10)
        assert (frame(session), session.eval("count"), columns(session)) == (19, "28", 19)
    do(session, "loop off", "step 11")
    assert (frame(session), session.eval("count"), float(session.eval("sum"))) == (30, "50", 30)
    assert session.log.count("reloaded") == 1


def test_a_parameter_is_replayed_unless_it_is_moved_again(live):
    session = live(COUNTER.replace("count + gain", "count + param.slider('gain', 1, 0, 100)"))
    do(session, "step 10", "set gain=2", "step 10", "seek 5", "step 15")
    assert float(session.eval("count")) == 10 + 2 * 10
    do(session, "loop 5:20", "step 2", "set gain=10", "step 13", "step 14")
    assert float(session.eval("count")) == 5 + 10 * 14


def test_a_replay_runs_the_saved_code_from_nothing(live):
    session = live(COUNTER)
    do(session, "step 10", "press a", "step 10")
    session.save("main.lua", DOUBLED)
    assert do(session, "replay")["frame"] == 20
    assert session.eval("count .. keys") == "40+10" and columns(session) == 20
    do(session, "seek 5")
    assert session.eval("count") == "10"


@pytest.mark.parametrize("mistake", ["if app.frame == 5 then oops() end", "end end"])
def test_a_replay_that_fails_loses_nothing(live, mistake):
    session = live(COUNTER)
    do(session, "step 10", "press a", "step 10", "eval count = 500")
    session.save("main.lua", COUNTER.replace("--[[more]]", mistake))
    assert re.search(r"main.lua:\d+: the replay was undone", session.send("replay")["error"])
    assert (frame(session), session.eval("count"), columns(session)) == (20, "500", 20)
    session.save("main.lua", DOUBLED)
    do(session, "replay")
    assert session.eval("count .. keys") == "40+10"


FAILING = """
count = 0
function work() count = count + 1; if app.frame == 40 then oops() end end
local worker = coroutine.wrap(function() while true do work(); coroutine.yield() end end)
function update() worker() end
"""


def test_the_mending_save_carries_on_from_before_the_failed_frame(live):
    session = live(FAILING)
    session.step(45)
    assert session.errors() and frame(session) == 40
    session.eval("note = 'kept'")
    session.save("main.lua", FAILING.replace("oops()", ""))
    session.step(5)
    assert not session.errors()
    assert (frame(session), session.eval("count .. note")) == (45, "45kept")


def test_seeking_works_while_an_error_stands(live):
    session = live(FAILING)
    do(session, "step 45", "seek 12")
    assert not session.errors() and session.eval("count") == "12"
    assert "stopped at frame 40" in session.send("seek 50")["error"]
    assert session.errors()
    do(session, "seek 40")
    assert not session.errors() and session.eval("count") == "40"


def test_a_shader_without_feedback_goes_to_any_frame(live):
    session = live({"a.frag": "uniform float u_time; void main() { gl_FragColor = vec4(u_time / 1000.0, 0, 0, 1); }"})
    for seconds in 800, 200, 600:
        do(session, f"seek {60 * seconds + 1}")
        assert session.picture().getpixel((5, 5))[0] == 255 * seconds // 1000


GROWING = """
local canvas = gfx.new_canvas(256, 256)
count = 0
function draw() count = count + 1; gfx.canvas(canvas); gfx.rect(count % 256, 0, 1, 1) end
"""


def test_thinned_history_stays_within_its_limit_and_still_reaches_every_frame(live):
    session = live(GROWING, "--history", 3)
    for _ in range(40):
        do(session, "step 10", "eval count = count + 0")
        assert 0 < session.command("history")["bytes"] <= 3 << 20
    for target in 3, 397, 150:
        do(session, f"seek {target}")
        assert session.eval("count") == str(target)
    assert session.log == ""


def test_state_too_large_for_a_checkpoint_says_so_once_and_runs_on(live):
    session = live(GROWING + "big = ('x'):rep(4 << 20)", "--history", 2)
    do(session, "step 100", "eval count = count + 0", "step", "seek 30")
    assert session.eval("count") == "30"
    assert session.log.count("too large for a checkpoint") == 1
