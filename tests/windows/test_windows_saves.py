"""Saves by a Windows program, which Luster must see whole and must not get in the way of."""

import subprocess

import pytest

from harness import PATIENCE, png
from windows_port import home

COUNTER = "count = 0\nfunction update() count = count + {} end\n"


@pytest.fixture
def editor(programs, tmp_path):
    with subprocess.Popen([home() / "wine", programs / "editor.exe"], cwd=tmp_path, text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        def do(*lines):
            for line in lines:
                print(line, file=process.stdin, flush=True)
                assert process.stdout.readline() == "0\n", line

        yield do
        process.communicate(timeout=PATIENCE)


@pytest.mark.parametrize("opening", ["open", "lock"])
def test_a_slow_save_is_run_only_once_it_is_closed(live, editor, opening):
    session = live(COUNTER.format(1))
    session.step()
    editor(f"{opening} main.lua")
    session.step(3)
    editor("write count = 0 function update() count = count + 10 end")
    session.step(3)
    assert session.eval("count") == "7"
    editor("write function update() count = count + 100 end", "close")
    session.step()
    assert session.eval("count") == "107" and session.log.count("reloaded") == 1 and "error" not in session.log


def test_a_file_that_is_being_written_holds_up_the_save_of_another(live, editor):
    session = live({"main.lua": "a, b = 1, require 'part'", "part.lua": "return 1"})
    session.step()
    session.save("main.lua", "a, b = 2, require 'part'")
    editor("lock part.lua")
    editor("write return 2")
    session.step(3)
    assert session.eval("a .. b") == "11"
    editor("close")
    session.step()
    assert session.eval("a .. b") == "22" and "error" not in session.log


@pytest.mark.parametrize("way", ["move", "replace"])
def test_a_save_that_takes_the_files_place(live, editor, way):
    session = live(COUNTER.format(1))
    session.step()
    for step in (10, 100):
        editor("open new", f"write count = 0 function update() count = count + {step} end", "close", f"{way} main.lua")
        session.step()
    assert session.eval("count") == "111" and "error" not in session.log


@pytest.mark.parametrize("saving", [["lock {}", "write 2", "close"], ["open new", "write 2", "close", "move {}"]],
                         ids=["alone", "by moving"])
def test_what_the_sketch_has_read_or_left_open_can_be_saved(live, editor, saving):
    session = live({"main.lua": """
        local file = io.open("closed") first = file:read("n") file:close()
        kept = io.open("left") second = kept:read("n")
        picture, shader = gfx.load_texture("a.png"), gfx.load_shader("a.frag")""",
                    "closed": "1", "left": "1", "a.png": png("red"),
                    "a.frag": "out vec4 color; void main() { color = vec4(1); }"})
    session.step()
    editor(*(line.format(name) for name in ("closed", "left") for line in saving))
    session.step()
    assert session.eval("first .. second") == "22", session.log
    editor(*(line.format(name) for name in ("a.png", "a.frag", "main.lua") for line in saving))


def test_a_failed_save_takes_back_the_files_that_it_still_has_open(live):
    session = live({"main.lua": "a = 1", "old": "kept"})
    session.step()
    session.save("main.lua", "io.open('made', 'w'):write('x'):flush() io.open('old', 'w'):write('x'):flush() typo()")
    session.step()
    assert "typo" in session.errors()[0]["message"]
    assert not (session.folder / "made").exists() and (session.folder / "old").read_text() == "kept"


def test_parameters_are_saved_to_the_source_unless_an_editor_is_writing_it(live, editor):
    source = '-- mine\r\nsize = param.slider("size", {}, 0, 9, 1)\r\n'
    session = live(source.format(1))
    session.step()
    session.command("set size=4")
    session.command("save-parameters")
    assert (session.folder / "main.lua").read_bytes() == source.format(4).encode()
    session.step()
    session.command("set size=5")
    editor("open main.lua", *(f"write {line}" for line in source.format(4).splitlines()))
    assert "another program" in session.command("save-parameters")["refused"][0]["message"]
    editor("close")
    assert [(path.name, path.read_bytes()) for path in session.folder.iterdir()] == [
        ("main.lua", source.format(4).encode())]


def test_an_output_that_another_program_holds_is_refused_and_left_whole(live, editor):
    session = live("a = 1")
    session.step()
    editor("lock shot.png", "write mine")
    assert "shot.png: cannot write it" in session.send("screenshot shot.png")["error"]
    editor("close")
    assert sorted(path.name for path in session.folder.iterdir()) == ["main.lua", "shot.png"]
    assert (session.folder / "shot.png").read_bytes() == b"mine\r\n"
