"""Files, commands, clocks and prints, through saves that fail, saves that hold, seeks and replays."""

import os
import resource

import pytest

from harness import files_in, png, write

LOGGER = """local log = assert(io.open("log", "w"))
log:write("{heading}\\n")
function update() log:write(app.frame, {suffix} "\\n") end
"""


def lines(session, name="log"):
    return (session.folder / name).read_text().split()


def numbers(*limits):
    return [str(number) for number in range(*limits)]


def state_of(folder):
    def describe(path):
        return os.readlink(path) if path.is_symlink() else (path.read_bytes(), path.stat().st_mode)
    names = files_in(folder) - {"main.lua"}
    return {name: describe(folder / name) for name in names}, sorted(path for path in folder.rglob("*"))


def saves(session):
    return session.log.count("reloaded in")


VANDAL = """
  io.open("emptied", "w"):write("new")
  io.open("appended", "a"):write("more"):close()
  io.open("patched", "r+"):write("X"):close()
  io.output("made") io.write("text")
  io.open("link", "w"):write("through"):close()
  assert(os.remove("link") and os.remove("script") and os.remove("folder/inner") and os.remove("folder"))
  local moving = io.open("moved", "a")
  assert(os.rename("moved", "replaced") and os.rename("replaced", "gone")) moving:write("late")
  io.open("moved", "w"):write("another"):close()
  gfx.save("old.png") gfx.save("new.png")
  assert(io.open("emptied"):read("a") == "new")
  error("vandal")
"""


@pytest.mark.parametrize("wrapping", ["{}", "function draw() {} end"], ids=["top level", "frame"])
def test_a_failed_save_leaves_every_file_as_it_was(live, wrapping):
    main = 'local input = io.open("data") function update() last = input:read("n") end '
    names = ["emptied", "appended", "patched", "target", "script", "folder/inner", "moved", "replaced"]
    session = live({"main.lua": main, "data": "1 2 3 4", "old.png": png("red"), **{name: name for name in names}})
    (session.folder / "link").symlink_to("target")
    (session.folder / "script").chmod(0o750)
    session.step(2)
    before = state_of(session.folder)
    session.save("main.lua", main + wrapping.format(VANDAL))
    session.step()
    assert session.errors()[0]["message"] == "vandal" and state_of(session.folder) == before
    assert session.eval("last .. tostring(io.output() == io.stdout)") == "3true"


def test_a_log_keeps_its_body_through_good_and_failed_saves(live):
    session = live(LOGGER.format(heading="one", suffix=""))
    for heading, ending in [("one", "-- a comment"), ("broken", "typo()"), ("longer", ""),
                            ("late", "function draw() typo() end"), ("x", "")]:
        session.step(2)
        session.save("main.lua", LOGGER.format(heading=heading, suffix="") + ending)
    session.step(2)
    assert lines(session) == ["x"] + numbers(12)
    session.command("restart")
    session.step()
    assert lines(session) == ["x", "0"]


def test_readers_keep_their_place_until_their_file_is_saved(live):
    main = """local file, next_line = io.open("data"), io.lines("data") io.input("data")
              function update() seen = file:read() .. next_line() .. io.read() end"""
    session = live({"main.lua": main, "data": "a\nb\nc\n"})
    session.step()
    session.save("main.lua", main + " -- a comment")
    session.step()
    assert session.eval("seen") == "bbb"
    session.save("data", "x\ny\n")
    session.step()
    assert session.eval("seen") == "xxx"


def test_a_failed_save_takes_nothing_from_a_pipe_and_closes_none(live):
    main = "function update() pipe = pipe or io.popen('seq 100000') last = pipe:read('n') end "
    session = live(main)
    session.step(2)
    session.save("main.lua", main + "function draw() pipe:read(50000) pipe:close() typo() end")
    session.step()
    rest = len(" ".join(numbers(3, 100001)))
    assert session.errors() and session.eval("last .. ' ' .. #pipe:read('a')") == f"3 {rest}"


def test_a_save_may_not_end_the_program(live):
    main = "n = 0 function update() n = n + 1 end\n"
    session = live(main)
    for call, name in [("os.exit(3)", "os.exit"), ("app.quit()", "app.quit"),
                       ("while true do pcall(function() os.exit() end) end", "os.exit")]:
        session.step()
        session.save("main.lua", main + call)
        session.step()
        [error] = session.errors()
        assert error["line"] == 2 and error["message"].startswith(f"{name} was called by the top level of a save")
    assert session.eval("n") == "6"


@pytest.mark.parametrize("opening", ["io.open('data' .. #kept % 300, 'a')", "io.open('/dev/null')"])
def test_leaked_handles_leave_luster_its_files(live, opening):
    session = live(f"kept = {{}} function update() for i = 1, 50 do kept[#kept + 1] = assert({opening}) end end")
    resource.prlimit(session.process.pid, resource.RLIMIT_NOFILE, (128, 128))
    session.step(8)
    assert bool(session.errors()) == ("/dev" in opening)
    session.save("main.lua", "kept = {} function update() text = io.open('main.lua'):read(4) end")
    session.step()
    assert session.errors() == [] and session.eval("text") == "kept"
    session.picture()


def test_whatever_the_top_level_read_is_watched(live):
    session = live({"main.lua": """
        local function optional(name) local file = io.open(name) return file and file:read("a") or "-" end
        io.input("c")
        text = io.open("a"):read("a") .. io.lines("b")() .. io.read("a") .. loadfile("d")() .. optional("e")""",
                    "a": "a", "b": "b", "c": "c", "d": "return 'd'"})
    session.step(3)
    for name, contents, expected in [("a", "A", "Abcd-"), ("b", "B", "ABcd-"), ("c", "C", "ABCd-"),
                                     ("d", "return 'D'", "ABCD-"), ("e", "E", "ABCDE")]:
        session.save(name, contents)
        session.step()
        assert session.eval("text") == expected
    session.command("seek 1")
    session.save("b", "again")
    session.step()
    assert session.eval("text") == "AagainCDE"


def test_a_data_file_that_is_held_open_blocks_no_save(live):
    session = live({"main.lua": "text = io.open('data'):read('a')", "data": "old"})
    session.step()
    with open(session.folder / "data", "a", buffering=1) as writer:
        writer.write("er\n")
        session.save("main.lua", "text = io.open('data'):read('l') .. '!'")
        session.step()
        assert session.eval("text") == "older!"


def test_the_sketchs_own_writes_are_no_saves(live):
    main = """
        runs = io.open("runs"):read("n") io.open("runs", "w"):write(runs + 1):close()
        best, stamp = dofile("best.lua"), io.open("stamp"):read("a") os.execute("echo x >> stamp")
        local journal = io.open("journal", "a+") past = journal:read("a")
        function update()
          journal:write("x")
          io.open("new", "w"):write("return ", app.frame):close() os.rename("new", "best.lua")
        end """
    session = live({"main.lua": main, "runs": "0", "best.lua": "return 0", "stamp": "x"})
    session.step(5)
    session.save("main.lua", main + "typo()")
    session.step(5)
    assert saves(session) == 0 and session.log.count("error:") == 1 and lines(session, "runs") == ["1"]
    session.save("main.lua", main + "-- mended")
    session.step(5)
    session.save("journal", "the user's")
    session.step(5)
    assert saves(session) == 2 and lines(session, "runs") == ["3"] and session.eval("past") == "the user's"


BUSY = """
local log, input, stream = io.open("log", "w"), io.open("numbers"), io.popen("seq 100000")
local scratch = io.tmpfile()
heard = ""
os.execute("echo top >> commands")
function update()
  local frame = app.frame
  log:write(frame, "\\n") scratch:write(frame)
  os.execute("echo " .. frame .. " >> commands")
  gfx.save(frame .. ".png")
  local name = os.tmpname()
  heard = heard .. table.concat({ input:read("n"), io.open("news"):read("a"), os.clock(), os.time(), os.date(), name,
    io.popen("date +%N"):read(), stream:read(3000):sub(-6), tostring(os.remove(name)), tostring(os.remove("once")),
    scratch:seek("end"), select(3, os.execute("exit $(cat news)")) }, " ")
  if frame == 4 then input:close() input = io.open("numbers") end
  print("frame " .. frame)
end
"""


def test_replayed_frames_hear_the_same_and_change_nothing(live):
    session = live({"main.lua": BUSY, "numbers": " ".join(numbers(100)), "news": "1", "once": "x"})
    session.step(8)
    heard = session.eval("heard")
    write(session.folder, {"news": "2", "once": "x"})
    for picture in session.folder.glob("*.png"):
        picture.unlink()
    before = state_of(session.folder)
    for commands, printed in [(["seek 3", "seek 8"], 8), (["replay"], 8), (["seek 2", "step 6"], 14)]:
        for command in commands:
            session.command(command)
        assert session.eval("heard") == heard and state_of(session.folder) == before
        assert session.log.count("frame ") == printed
    session.step(2)
    assert lines(session) == numbers(10) and lines(session, "commands") == ["top"] + numbers(10)


def test_edited_code_gets_answers_in_recorded_frames_and_the_log_goes_on(live):
    session = live({"main.lua": LOGGER.format(heading="h", suffix=""), "data": "fresh"})
    session.step(6)
    session.command("seek 2")
    session.save("main.lua", LOGGER.format(heading="h", suffix='"-edited",') + """
        function draw()
          local start = os.clock() repeat until os.clock() > start
          seen = io.open("data"):read("a") .. io.popen("echo x >> ran; echo new"):read() .. tostring(os.remove("data"))
        end""")
    session.step(2)
    session.command("seek 2")
    session.step(2)
    assert session.errors() == [] and session.eval("seen") == "freshnewtrue" and lines(session, "ran") == ["x"] * 2
    session.step(3)
    assert lines(session) == ["h"] + numbers(6) + ["6-edited"]


def test_taking_over_goes_on_from_the_files_positions_of_that_moment(live):
    session = live({"main.lua": """
        local log, input = io.open("log", "w"), io.open("data")
        function update()
          log:write(input:read("n"), "\\n")
          if app.frame == 7 then input:close() log:close() os.remove("data") end
        end""", "data": (" " * 3000).join(numbers(100, 120))})
    session.step(8)
    session.command("seek 3")
    session.command("press a")
    session.step(2)
    assert session.errors() == [] and lines(session) == numbers(100, 105)


def test_what_frames_have_read_is_kept_within_the_history(live):
    session = live("function update() noise = io.open('/dev/urandom'):read(1 << 20) end", "--history", 16)

    def resident_mib():
        with open(f"/proc/{session.process.pid}/statm") as file:
            return int(file.read().split()[1]) * resource.getpagesize() >> 20

    session.step(40)
    before = resident_mib()
    session.step(100)
    assert session.errors() == [] and (resident_mib() - before < 30 or "sanitize" in os.environ.get("LUSTER_BUILD", ""))


def take_over(session, frame):
    for command in f"seek {frame}", "press a", "step":
        session.command(command)


def test_taking_over_spares_a_log_that_the_user_has_changed(live):
    session = live(LOGGER.format(heading="h", suffix=""))
    session.step(6)
    session.save("log", "these are my own notes now\n")
    take_over(session, 2)
    assert lines(session)[:6] == "these are my own notes now".split()


def test_taking_over_spares_a_file_that_the_discarded_frames_opened(live):
    session = live("""function update()
        if app.frame == 3 then file = io.open("log", "w") end
        if app.frame == 6 then file:write("precious"):close() end end""")
    session.step(8)
    take_over(session, 1)
    assert lines(session) == ["precious"]


@pytest.mark.parametrize("opening", ['io.open("log", "w")', 'io.popen("cat > log", "w")'])
def test_what_edited_code_opens_in_a_recorded_frame_is_opened_by_the_first_new_one(live, opening):
    session = live({"main.lua": "function update() end", "log": "stale"})
    session.step(4)
    session.command("seek 1")
    session.save("main.lua", f"""function update()
        file = file or {opening}; file:write(app.frame, "\\n"); if app.frame == 5 then file:close() end end""")
    session.step(5)
    assert session.errors() == [] and lines(session) == ["4", "5"]


def test_a_replay_with_no_history_does_not_empty_a_log_again(live):
    session = live(LOGGER.format(heading="h", suffix=""), "--history", 0)
    session.step(4)
    session.command("replay")
    session.step(2)
    assert lines(session) == ["h"] + numbers(6)


def test_a_renamed_log_goes_on_through_a_failed_save(live):
    main = """local log = io.open("log", "a")
        function update() log:write(app.frame, " "); if app.frame == 1 then os.rename("log", "old") end end """
    session = live(main)
    session.step(3)
    session.save("main.lua", main + "typo()")
    session.step(2)
    assert lines(session, "old") == numbers(5) and not (session.folder / "log").exists()


def test_a_sketch_that_draws_once_repeats_no_command(live):
    main = "app.window{clear = false} function draw() if app.frame == 0 then os.execute('echo x >> log') end end"
    session = live(main)
    session.step(3)
    session.save("main.lua", main + " edited = true")
    for command in "step", "seek 2", "seek 1":
        session.command(command)
    assert lines(session) == ["x"]
