"""Lua as it comes from web pages, word processors, other encodings and older versions of the language."""

import pytest

from harness import render, run, write

DRAWN = 'function draw()\n  gfx.text("café", 1, 1, 20)\nend\n'

PASTED = {
    "x\u00a0= 1": "a no-break space (U+00A0)",
    "x = { a\u202f= 1 }": "a no-break space (U+202F)",
    "x = 'é'\u2003.. 'è'": "a Unicode space (U+2003)",
    "x = 1\u200b": "a zero-width space (U+200B)",
    "x = 1 \ufeffy = 2": "a byte-order mark (U+FEFF)",
    "print(“hello”)": "“ (U+201C) is a curly quote",
    "1 + ‘1’": "‘ (U+2018) is a curly quote",
    'print("hello”)': "unfinished string, and ” (U+201D) is a curly quote",
    "x = 2 − 1": "− (U+2212) is a typographic dash or minus",
    "x = 1 — a comment": "— (U+2014) is a typographic dash",
    "x = 1e–5": "– (U+2013) is a typographic dash",
    "print(1，2)": "， (U+FF0C) is a full-width character: type ,",
    "x = 1 ≠ 2": "≠ (U+2260) is not Lua: type ~=",
    "größe = 1": "ö (U+00F6) is not ASCII",
    "gfx.blend('add\u200b')": "holds a zero-width space (U+200B)",
    "x = = '\u00a0“'": "unexpected symbol near '='",
}

OLD = {
    "unpack{ 1 }": "use table.unpack",
    "loadstring('')()": "use load",
    "setfenv(1, {})": "use _ENV",
    "getfenv()": "use _ENV or _G",
    "module('m', package.seeall)": "in a local table",
    "table.getn{}": "#t",
    "string.gfind('a', 'a')": "use string.gmatch",
    "('a'):gfind('a')": "use string.gmatch",
    "bit.band(1, 2)": "the operators &",
    "require 'bit'": "the operators &",
    "local unpack = unpack; unpack{}": "use table.unpack",
    "local a, spread = 1, unpack; (function() spread{} end)()": "use table.unpack",
    "local size = table.getn; size{}": "#t",
    "local t = table; local util = { size = table.getn }; util.size{}": "#t",
    "remainder = math.mod; remainder(3, 2)": "use math.fmod",
    "local bit = bit; bit.bor(1, 2)": "the operators &",
    "coroutine.wrap(unpack)": "use table.unpack",
}


def first_error(session, name, line):
    session.save(name, f"-- “é”\u00a0\n{line}\n")
    session.command("restart")
    error, = session.errors()
    assert (error["file"], error["line"]) == (name, 2), error
    return error["message"]


@pytest.mark.parametrize("main, name", [("", "main.lua"), ("require 'm'", "m.lua"), ("dofile 'm.lua'", "m.lua"),
                                        ("assert(loadfile 'm.lua')()", "m.lua")])
def test_a_pasted_character_is_named_at_its_line(live, main, name):
    session = live({"main.lua": main, "m.lua": ""})
    for line, message in PASTED.items():
        assert message in first_error(session, name, line if "=" in line or "(" in line else f"x = {line}")


def test_a_typed_line_gets_the_same_messages(live):
    session = live("")
    for line, message in PASTED.items():
        assert message in session.send(f"eval {line}")["error"]
    assert "use table.unpack" in session.send("eval unpack{}")["error"]
    assert "#t" in session.send("eval table.getn{}")["error"]
    assert session.eval("\ufeff1 + 1") == "2"


@pytest.mark.parametrize("contents, message", [
    *((DRAWN.encode(name), "1: error: the file is not UTF-8") for name in ("utf-16", "utf-16-le", "utf-16-be")),
    (DRAWN.encode("latin-1"), "2: error: this text is not UTF-8 (it has the byte 0xE9)"),
    ('-- é\nname = "%d° café"\nfunction draw() gfx.text(name:format(3), 1, 1) end'.encode("latin-1"),
     "2: error: this text is not UTF-8"),
    ("\ns = [[\nçà\n\n]]\ngfx.text_size(s)".encode("latin-1"), "3: error: this text is not UTF-8"),
    ("\nprint(“a”)".encode("cp1252"), "2: error: the byte 0x93 is not UTF-8"),
])
def test_another_encoding_is_named(tmp_path, contents, message):
    write(tmp_path, {"main.lua": contents})
    assert run("render", "main.lua", "-o", "a.png", cwd=tmp_path, status=1).stderr.startswith(f"main.lua:{message}")


def test_no_line_of_utf_16_is_quoted(tmp_path):
    write(tmp_path, {"main.lua": DRAWN.encode("utf-16")})
    assert len(run("render", "main.lua", "-o", "a.png", cwd=tmp_path, status=1).stderr.splitlines()) == 1


def test_bytes_that_are_never_drawn_change_nothing(tmp_path):
    write(tmp_path, {"clean.lua": DRAWN, "a.lua": b"\xef\xbb\xbf-- caf\xe9\ndata = '\xff\xc3\xe9'\n" + DRAWN.encode()})
    clean, other = (render(name, "--size", "64x32", cwd=tmp_path) for name in ("clean.lua", "a.lua"))
    assert clean.tobytes() == other.tobytes() and len(clean.getcolors()) > 2


def test_a_character_that_the_sketch_cuts_in_two_is_only_a_warning(live):
    cut = "function draw() gfx.text(('café'):sub(1, 4), 1, 1) end"
    session = live(b"data = '\xff\xc3\xe9' -- \xc3\n" + cut.encode())
    session.step(2)
    assert session.errors() == [] and session.log.count("main.lua:2: warning: this text is not UTF-8") == 1


def test_an_old_name_gets_its_replacement(live):
    session = live("")
    for line, message in OLD.items():
        assert message in first_error(session, "main.lua", line), line


def test_a_name_that_some_systems_keep_works_or_gets_its_replacement(live):
    session = live("local power, angle = math.pow, math.atan2\n"
                   "function a() return power(2, 3) end function b() return angle(0, 1) end")
    for call, value, advice in (("a()", "8.0", "x ^ y"), ("b()", "0.0", "math.atan(y, x)")):
        answer = session.send(f"eval {call}")
        assert answer.get("value") == value or advice in answer["error"]


@pytest.mark.parametrize("line", ["local t = {}; t.getn()", "local unpack; unpack()", "local f = unpack or nil; g()"])
def test_a_namesake_gets_no_hint(live, line):
    assert "Lua 5.4" not in first_error(live(""), "main.lua", line)
