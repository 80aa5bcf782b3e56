"""What Linux does with signals: the watchdog and Ctrl-C."""

import select
import signal
import subprocess

import pytest

import harness
from harness import PATIENCE, environment, files_in, write
from windows_port import on_drive

COUNTER = "count = 0\nfunction update() count = count + {} end\n"


@pytest.mark.parametrize("endless, guess", [
    ("while true do end", "is this loop endless"),
    ("while true do pcall(function() while true do end end) end", "is this loop endless"),
    ("coroutine.wrap(function() while true do end end)()", "is this loop endless"),
    ("('word '):rep(3000):find('(.*) (.*) (.*),')", "does this pattern backtrack"),
    ("os.execute(HANG)", "--timeout"),
    ("io.popen(HANG, 'w'):close()", "--timeout"),
])
def test_an_endless_save_is_stopped_and_the_sketch_goes_on(live, programs, endless, guess):
    session = live(COUNTER.format(1), "--timeout", 0.5)
    session.step()
    session.save("main.lua", COUNTER.format(1) + "do " + endless.replace("HANG", f"[[{on_drive(programs)}\\faulty]]")
                 + " end")
    session.step()
    [error] = session.errors()
    assert (error["file"], error["line"]) == ("main.lua", 3) and guess in error["message"]
    session.save("main.lua", COUNTER.format(100))
    session.step()
    assert session.errors() == [] and session.eval("count") == "102"


@pytest.mark.parametrize("greedy, message", [
    ("local function f() ('a'):gsub('a', f) end f()", "overflow"),
    ("local t = {} while true do t[#t + 1] = ('x'):rep(1 << 20) .. #t end", "--max-memory"),
])
def test_the_stack_and_the_memory_have_limits(live, greedy, message):
    session = live("a = 1", "--max-memory", 64, "--timeout", 0)
    session.step()
    session.save("main.lua", greedy)
    session.step()
    assert message in session.errors()[0]["message"] and session.eval("a") == "1"


# Wine turns SIGINT into the console's Ctrl-C.
@pytest.mark.parametrize("command, rest, status, message", [
    ("--headless", "", 0, ""),
    ("--headless --timeout 0", "while true do end", 0, ""),
    ("render -o a.mp4 --frames 0:100000", "", 1, "interrupted before frame"),
    ("render -o a.png --timeout 0", "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)", 1,
     "cannot be interrupted"),
], ids=["live", "endless frame", "video", "stuck in a call"])
def test_ctrl_c_ends_it_and_leaves_nothing(tmp_path, command, rest, status, message):
    write(tmp_path, {"main.lua": f"function draw() if app.frame == 0 then print('up') end {rest} end"})
    with subprocess.Popen([harness.LUSTER, *command.split(), "main.lua", "--size", "8x8"], cwd=tmp_path, text=True,
                          env=environment(), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            assert select.select([process.stdout], [], [], PATIENCE)[0] and process.stdout.readline() == "up\n"
            if rest:
                harness.wait_until_busy(process)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert process.returncode == status and message in errors and bool(errors) == bool(message)
    assert files_in(tmp_path) == {"main.lua"}
