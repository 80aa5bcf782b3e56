"""Saves of every kind of file, however they are made, and the mistakes in them."""

import os
import signal

import pytest

from harness import PATIENCE, near, png, run, wait_until_busy, write

COUNTER = "count = 0\nfunction update() count = count + {} end\n"


def places(session):
    return [(error["file"], error["line"]) for error in session.errors()]


def shown(session):
    return session.picture().getpixel((10, 10))


def by_rename(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").rename(path)


def by_delete(path, text):
    path.unlink()
    path.write_text(text)


def keeping_the_date(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("save", [lambda path, text: path.write_text(text), by_rename, by_delete, keeping_the_date])
def test_every_save_is_seen_by_the_next_frame(live, save):
    session = live("value = 10")
    for value in range(11, 60):
        save(session.folder / "main.lua", f"value = {value}")
        session.step()
        assert session.eval("value") == str(value)


def test_half_written_empty_and_missing_files_are_never_run(live):
    session = live(COUNTER.format(1))
    session.step()
    with open(session.folder / "main.lua", "w") as file:
        session.step()
        file.write("count = 0\n")
        file.flush()
        session.step()
        file.write("function update() count = count + 10 end\n")
    session.step()
    session.save("main.lua", "")
    session.step()
    (session.folder / "main.lua").unlink()
    session.step()
    session.save("main.lua", COUNTER.format(100))
    session.step()
    assert session.eval("count") == "133" and "error" not in session.log


def test_an_emptied_module_is_not_run_when_another_file_is_saved(live):
    main = "local m = require('m')\nfunction update() seen = m.tick() * {} end"
    session = live({"main.lua": main.format(1),
                    "m.lua": "local n = 0 return {tick = function() n = n + 1 return n end}"})
    session.step()
    write(session.folder, {"m.lua": "", "main.lua": main.format(10)})
    session.step()
    assert session.eval("seen") == "20"


def test_a_link_is_followed_wherever_it_points(live, tmp_path):
    write(tmp_path, {"one.lua": "value = 1", "two.lua": "value = 2"})
    (tmp_path / "linked.lua").symlink_to("one.lua")
    session = live("require('linked')")
    session.step()
    session.save("one.lua", "value = 3")
    session.step()
    assert session.eval("value") == "3"
    (tmp_path / "linked.lua").unlink()
    (tmp_path / "linked.lua").symlink_to("two.lua")
    session.step()
    assert session.eval("value") == "2"


def test_a_checkout_caught_half_way_ends_on_the_newest_version(live):
    session = live({"main.lua": "value = require('old').value", "old.lua": "return {value = 1}"})
    session.step()
    (session.folder / "old.lua").unlink()
    session.save("main.lua", "value = require('lib.new').value")
    session.step()
    assert places(session) == [("main.lua", 1)] and session.eval("value") == "1"
    session.save("lib/new.lua", "return {value = 2}")
    session.step()
    assert session.errors() == [] and session.eval("value") == "2"


def test_an_undone_save_says_why_and_offers_the_restart_key(live):
    session = live(COUNTER.format(1))
    session.step(2)
    session.save("main.lua", "count = 0\nlocal function add()\n  count = count + missing.field\nend\n"
                             "function update()\n  add()\nend\n")
    session.step(2)
    assert places(session) == [("main.lua", 3)] and session.eval("count") == "4"
    assert session.log.splitlines()[:4] == ["main.lua:3: error: attempt to index a nil value (global 'missing')",
                                            "    3 |   count = count + missing.field",
                                            "        in add, main.lua:3", "        in update, main.lua:6"]
    assert "undone" in session.log and "F5" in session.log


def test_a_later_error_pauses_over_the_last_good_picture_until_a_save(live):
    text = "count = 0\nfunction draw()\n  count = count + 1\n  gfx.clear(count / 5, 0, 0)\n  assert(count ~= {})\nend"
    session = live(text.format(3))
    session.step(6)
    assert places(session) == [("main.lua", 5)] and session.command("status")["frame"] == 2
    assert near(shown(session), (102, 0, 0)) and session.log.count("error:") == 1
    session.save("main.lua", "syntax error")
    session.step()
    assert places(session) == [("main.lua", 1), ("main.lua", 5)]
    session.save("main.lua", text.format(0))
    session.step()
    assert session.errors() == [] and session.eval("count") == "3"


def test_restart_runs_the_saved_files_from_nothing(live):
    session = live(COUNTER.format(1))
    session.step(5)
    session.save("main.lua", COUNTER.format(2))
    session.command("restart")
    assert session.command("status")["time"] == 0
    session.step()
    assert session.eval("count") == "2"


@pytest.mark.parametrize("files, mend", [
    ({"main.lua": "ready = = true"}, {"main.lua": "ready = true"}),
    ({"main.lua": "ready = require('m')"}, {"m.lua": "return true"}),
    ({"main.lua": "gfx.load_texture('t.png'); ready = true"}, {"t.png": png("red")}),
    ({"main.lua": "gfx.load_model('m.obj'); ready = true"}, {"m.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}),
    ({"main.lua": "gfx.load_shader('s.frag'); ready = true", "s.frag": "broken"}, {"s.frag": "void main() {}"}),
    ({"main.lua": "function draw() gfx.load_texture('t.png'); ready = true end"}, {"t.png": png("red")}),
])
def test_a_sketch_that_is_broken_at_the_start_waits_for_the_save(live, files, mend):
    session = live(files)
    session.step(2)
    assert len(session.errors()) == 1
    write(session.folder, mend)
    session.step()
    assert session.errors() == [] and session.eval("ready") == "true"


TRIANGLE = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 99 0 0\nv 0 99 0\nf 1 2 3\n"
FRAGMENT = "void main() {{\n  gl_FragColor = vec4({}, 1.0);\n}}"
COVER = "gfx.shader(gfx.load_shader('s.frag')); gfx.rect(0, 0, 64, 48)"
MODEL = "gfx.light(false); gfx.draw(gfx.load_model('m.obj'))"
# The drawing, its files, a broken save with its line, and a good one that turns (51, 0, 0) into (0, 102, 0).
ASSETS = {
    "shader": (COVER, {"s.frag": FRAGMENT.format("0.2, 0, 0")}, "s.frag", FRAGMENT.format("oops"), 2,
               FRAGMENT.format("0, 0.4, 0")),
    "include": (COVER, {"s.frag": '#include "c.glsl"\n' + FRAGMENT.format("C"),
                        "c.glsl": "const vec3 C = vec3(0.2, 0, 0);"},
                "c.glsl", "\n\nconst vec3 C = oops;", 3, "const vec3 C = vec3(0, 0.4, 0);"),
    "image": ("gfx.image(gfx.load_texture('t.png'), 0, 0)", {"t.png": png((51, 0, 0))},
              "t.png", png((0, 0, 99))[:50], 0, png((0, 102, 0))),
    "model": (MODEL, {"m.obj": TRIANGLE, "m.mtl": "newmtl a\nKd 0.2 0 0\nnewmtl b\nKd 0 0.4 0"},
              "m.obj", TRIANGLE + "f 1 2 9\n", 7, TRIANGLE.replace("usemtl a", "usemtl b")),
    "model's texture": (MODEL, {"m.obj": TRIANGLE.replace("f 1 2 3", "vt 0 0\nf 1/1 2/1 3/1"),
                                "m.mtl": "newmtl a\nKd 1 1 1\nmap_Kd t.png", "t.png": png((51, 0, 0))},
                        "t.png", b"not a picture", 0, png((0, 102, 0))),
}


@pytest.mark.parametrize("kind", ASSETS)
def test_a_broken_asset_leaves_the_last_good_one_until_it_is_mended(live, kind):
    drawing, files, name, broken, line, mended = ASSETS[kind]
    main = f"function draw() {drawing} end"
    session = live({"main.lua": main, **files})
    session.step()
    session.save(name, broken)
    session.step()
    session.save("main.lua", main + " -- saved meanwhile")
    session.step(2)
    assert places(session) == [(name, line)] and near(shown(session), (51, 0, 0))
    assert session.command("status")["frame"] == 4
    session.save(name, mended)
    session.step()
    assert session.errors() == [] and near(shown(session), (0, 102, 0))


def test_a_broken_shader_that_is_no_longer_used_stops_being_a_fault(live):
    session = live({"main.lua": "shader = gfx.load_shader('s.frag')", "s.frag": "void main() {}"})
    session.step()
    session.save("s.frag", "broken")
    session.step()
    assert places(session) == [("s.frag", 1)]
    session.save("main.lua", "shader = nil")
    session.step()
    assert session.errors() == []


RUNAWAYS = {
    "loop": "while true do end",
    "pcall": "while true do pcall(function() while true do end end) end",
    "handler": "xpcall(error, function() while true do end end)",
    "stopped handler": "xpcall(function() while true do end end, function() while true do end end)",
    "resume": "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "wrap": "coroutine.wrap(function() coroutine.wrap(function() while true do end end)() end)()",
    "yielding": "local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end",
    "finalizer": "setmetatable({}, {__gc = function() while true do end end}); collectgarbage()",
    "close": "local x <close> = setmetatable({}, {__close = function() while true do end end}); while true do end",
    "sethook": "while true do debug.sethook() end",
    "tail call": "local function again() return again() end again()",
    "drawing": "while true do gfx.rect(0, 0, 0, 0) end",
    "waiting for the renderer": "while true do gfx.effect('edges') end",
    "failing loads": "while true do pcall(gfx.load_texture, 'none.png') end",
}


@pytest.mark.parametrize("name", RUNAWAYS)
@pytest.mark.parametrize("wrapping", ["do\n{}\nend", "function draw()\n{}\nend"], ids=["top level", "frame"])
def test_a_runaway_is_stopped_with_its_line(live, name, wrapping):
    session = live(COUNTER.format(1), "--timeout", 0.3)
    session.step(2)
    session.save("main.lua", COUNTER.format(1) + wrapping.format(RUNAWAYS[name]))
    session.step(2)
    assert places(session) == [("main.lua", 4)] and "--timeout" in session.errors()[0]["message"]
    assert session.eval("count") == "4"


STUCK = "('word '):rep(3000)"
LONG_CALLS = [
    f"{STUCK}:find('(.*) (.*) (.*),')",
    f"{STUCK}:gsub('.- .- .-,', '')",
    f"for _ in {STUCK}:gmatch('%w* .* .* .*,') do end",
    "while true do pcall(function() ('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(41)) end) end",
    "('a'):rep(3e6):find(('a'):rep(1e6) .. 'b', 1, true)",
    f"coroutine.wrap(function() ('x'):gsub('x', function() {STUCK}:match(pattern) end) end)()",
    "table.move({}, 1, 1 << 60, 2)",
    "os.execute('exec sleep 60')",
    "io.popen('exec sleep 2'):read()",
    "io.popen('exec sleep 2', 'w'):write(('x'):rep(1 << 20))",
    "debug.sethook(function() while true do end end, 'c') type(1)",
    "local m = {__gc = true} setmetatable({}, m) m.__gc = function() while true do end end collectgarbage() type(1)",
]


def test_a_long_library_call_is_stopped_in_a_save_and_in_a_later_frame(live):
    main = "pattern = '(.*) (.*) (.*),' " + COUNTER.format(1)
    session = live(main, "--timeout", 0.1)
    session.step()
    for call in LONG_CALLS:
        session.save("main.lua", main + call)
        session.step()
        assert places(session) == [("main.lua", 3)] and "--timeout" in session.errors()[0]["message"], call
    session.save("main.lua", main + f"function draw() if stuck then {STUCK}:match(pattern) end end")
    session.step()
    session.eval("stuck = true")
    session.step()
    assert places(session) == [("main.lua", 3)] and "backtrack" in session.errors()[0]["message"]
    assert session.eval("pattern") == "(.*) (.*) (.*),"
    session.save("main.lua", COUNTER.format(100))
    session.step()
    assert session.errors() == [] and int(session.eval("count")) > 100 + len(LONG_CALLS)


RECURSIONS = [
    "local function f() return 1 + f() end f()",
    "local function f() assert(pcall(f)) end f()",
    "local function f() ('a'):gsub('a', f) end f()",
    "local function f() table.sort({1, 2}, f) end f()",
    "local function f() coroutine.wrap(f)() end f()",
    "local t = setmetatable({}, {__index = function(t, k) return t[k] + 1 end}) print(t.x)",
    "local t = setmetatable({}, {__tostring = function(t) return tostring(t) .. '' end}) error(tostring(t))",
    "local function f() dofile('main.lua') end f()",
    "local last for i = 1, 1e5 do local inner = last last = coroutine.create(function() local x <close> = "
    "setmetatable({}, {__close = function() if inner then assert(coroutine.close(inner)) end end}) coroutine.yield() "
    "end) coroutine.resume(last) end assert(coroutine.close(last))",
]


def test_endless_recursion_of_any_kind_fails_only_its_save(live):
    session = live(COUNTER.format(1), "--timeout", 0)
    session.step()
    for recursion in RECURSIONS:
        session.save("main.lua", COUNTER.format(1) + recursion)
        session.step()
        assert places(session) == [("main.lua", 3)] and "overflow" in session.errors()[0]["message"], recursion
    assert session.eval("count") == str(1 + len(RECURSIONS))


@pytest.mark.parametrize("to", [1, 3, 300000])
def test_a_long_move_is_made_whole(tmp_path, to):
    write(tmp_path, {"main.lua": f"""local list = {{}} for i = 1, 200001 do list[i] = i end
        assert(table.move(list, 2, 200001, {to}) == list)
        for i = 0, 199999 do assert(list[{to} + i] == 2 + i) end"""})
    run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=tmp_path)


def test_repeating_nothing_ends_at_once(live):
    assert live("").eval("#string.rep('', math.maxinteger)") == "0"


def test_what_cannot_be_interrupted_still_ends_on_a_signal(live):
    session = live("")
    session.step()
    session.process.stdin.write(b"eval print('stuck') "
                                b"table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)\n")
    session.process.stdin.flush()
    while "stuck" not in session.log:
        assert session.process.poll() is None
    wait_until_busy(session.process)
    session.process.send_signal(signal.SIGTERM)
    assert session.process.wait(PATIENCE) == 1 and "cannot be interrupted" in session.log
    session.process.stdin.close()


@pytest.mark.parametrize("option, item", [("--max-memory", "('x'):rep(1 << 20) .. #hoard"),
                                          ("--max-gpu-memory", "gfx.new_canvas(512, 512)")])
def test_passing_a_memory_cap_is_an_ordinary_error_and_the_mending_save_runs(live, option, item):
    text = "hoard, count = {{}}, 0\nfunction update()\n  {}\n  count = count + 1; garbage = {{}}\nend\n" \
           "spare = gfx.new_canvas(512, 512)"
    session = live(text.format(f"hoard[#hoard + 1] = {item}"), option, 24, "--timeout", 0)
    session.step(40)
    assert places(session) == [("main.lua", 3)] and option in session.errors()[0]["message"]
    count = int(session.eval("count"))
    session.save("main.lua", text.format(""))
    session.step(30)
    assert session.errors() == [] and session.eval("count") == str(count + 30)


@pytest.mark.parametrize("statement, words", [
    ("local function deep() return 1 + deep() end deep()", "stack overflow"),
    ("error({code = 1})", "table"),
    ("error(setmetatable({}, {__tostring = function() return 'described' end}))", "described"),
    ("error('100%s %n', 0)", "100%s %n"),
    ("coroutine.yield()", "yield"),
    ("coroutine.wrap(function() local x = nil + 1 end)()", "arithmetic"),
    ("gfx.circel(1, 1, 1)", "did you mean gfx.circle?"),
])
def test_any_error_is_given_its_line_even_under_a_long_path(tmp_path, statement, words):
    name = "a rather long folder name, é " * 3 + "/main.lua"
    write(tmp_path, {name: f"\ufefffunction draw()\r\n  {statement}\r\nend"})
    first = run("render", name, "-o", "out.png", cwd=tmp_path, status=1).stderr.splitlines()[0]
    assert first.startswith(f"{name}:2: error: ") and words in first


@pytest.mark.parametrize("argument, status", [("", 0), ("false", 1), ("7", 7)])
def test_os_exit_leaves_cleanly_through_any_pcall(tmp_path, argument, status):
    write(tmp_path, {"main.lua": "keep = setmetatable({gfx.new_canvas()}, {__gc = function() print('closed') end})\n"
                                 f"function draw() while true do pcall(os.exit, {argument or 'nil'}) end end"})
    done = run("main.lua", "--headless", "--size", "8x8", cwd=tmp_path, status=status)
    assert (done.stdout, done.stderr) == ("closed\n", "")


def test_saves_good_and_broken_leave_nothing_behind(live):
    text = ("local canvas, mesh = gfx.new_canvas({size}, 8), gfx.new_mesh({{a_position = {{{{{size}, 0}}}}}})\n"
            "local shader = gfx.new_shader{{fragment = 'uniform sampler2D t; void main() {{}}'}}\n"
            "shader:set('t', canvas)\n{top}\nfunction draw() {frame}; return canvas, mesh, shader end")
    session = live(text.format(size=1, top="", frame=""))
    session.step()
    objects = session.eval("gfx.stats().objects")
    for size in range(2, 32):
        top, frame = "oops()" * (size % 3 == 0), "oops()" * (size % 3 == 2)
        session.save("main.lua", text.format(size=size, top=top, frame=frame))
        session.step()
        assert session.eval("gfx.stats().objects") == objects
