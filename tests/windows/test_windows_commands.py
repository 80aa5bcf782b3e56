"""The zip, its commands, and paths as Windows spells them."""

import json
import os
import pty
import re
import select
import subprocess
import tty

import pytest

import harness
from goldens import NAMES
from harness import PATIENCE, ROOT, Session, environment, files_in, near, open_picture, png, run, write
from pages import names_in
from windows_port import home, on_drive, unpacked

pytestmark = pytest.mark.usefixtures("in_own_folder")

SMALL = ("--size", "8x8")
FOLDER = "Мой эскиз 画 é 🎨"
PARTS = {
    "main.lua": r"""
        local part, picture = require "lib.часть", gfx.load_texture([[art\絵.png]])
        print(part, io.open([[.\art\données.txt]]):read("a"))
        local shader = gfx.load_shader("art/σ.frag")
        function draw() gfx.clear(picture:get_pixel(0, 0)) end""",
    "lib/часть.lua": "return 'модуль'",
    "art/絵.png": png((51, 102, 153)),
    "art/données.txt": "a\r\nb\x1ac",
    "art/σ.frag": '#include "..\\lib\\ß.glsl"\nout vec4 color; void main() { color = WHITE; }',
    "lib/ß.glsl": "const vec4 WHITE = vec4(1);",
}


def printed(code, env=None):
    write(".", {"main.lua": code})
    return run("render", "main.lua", *SMALL, "-o", "out.png", env=env).stdout.splitlines()


def test_the_programs_need_only_what_windows_has():
    system = "advapi32 dwrite gdi32 iphlpapi kernel32 msvcrt ole32 oleaut32 shell32 user32 userenv winmm ws2_32"
    for name in ("luster", "luster-import", "luster-devices"):
        table = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", unpacked() / f"{name}.exe"], text=True)
        needed = set(re.findall(r"dll name: (.*)\.dll", table.lower()))
        assert "kernel32" in needed and needed <= set(system.split())


def test_the_zip_has_the_manual_and_the_licences():
    files = files_in(unpacked())
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} | {"README.md", "LICENSE", "NOTICE"} <= files
    listed = re.findall(r"^(\S+?)(?:-dev)? \(.*\)$", (unpacked() / "licenses/README.txt").read_text(), re.MULTILINE)
    assert {"assimp", "fribidi", "libsdl2", "lua5.4"} <= set(listed)
    assert {f"licenses/{name}.txt" for name in [*listed, "LGPL-2.1", "LGPL-3", "GPL-3"]} <= files


def test_examples_are_listed_rendered_and_copied(tmp_path):
    assert set(NAMES) <= set(re.findall(r"^  (\w+) ", run("examples").stdout, re.MULTILINE))
    run("examples", "multitexture", "--size", "64x36", "-o", "a.png")
    run("examples", "multitexture", "--copy", r"my\copy")
    assert run("render", "my\\copy\\", "--size", "64x36", "-o", "b.png").stderr == ""
    assert open_picture("a.png") == open_picture("b.png") and len(open_picture("a.png").getcolors(9999)) > 9


def test_new_makes_a_sketch_and_suggests_a_command_that_cmd_takes(tmp_path):
    folder = on_drive(tmp_path / FOLDER / "it's")
    said = run("new", folder).stdout
    assert files_in(tmp_path / FOLDER / "it's") == {"main.lua", "luster.d.lua", ".luarc.json"}
    command = said.splitlines()[-1].strip()
    assert command == f'"{on_drive(unpacked())}\\luster.exe" render "{folder}\\main.lua" -o clip.mp4'
    assert printed(f"print(os.execute([[{command.replace('clip.mp4', 'a.png --size 8x8')}]]))") == ["true\texit\t0"]
    assert open_picture("a.png").size == (8, 8)


@pytest.mark.parametrize("spell", [
    lambda folder: f"{FOLDER}\\main.lua",
    lambda folder: f".\\{FOLDER}\\",
    lambda folder: on_drive(folder / "main.lua"),
    lambda folder: f"z:{folder}/MAIN.LUA",
    lambda folder: f"Z:{FOLDER}\\main.lua",
], ids=["relative", "folder", "drive", "slashes and case", "drive's own folder"])
def test_paths_in_any_script(tmp_path, spell):
    write(FOLDER, PARTS)
    output = tmp_path / FOLDER / "出力.png"
    done = subprocess.run([harness.LUSTER, "render", spell(tmp_path / FOLDER), *SMALL, "-o", on_drive(output)],
                          env=environment(), capture_output=True, timeout=PATIENCE)
    assert (done.stdout.decode(), done.stderr) == ("модуль\ta\r\nb\x1ac\n", b"")
    assert near(open_picture(output).getpixel((4, 4)), (51, 102, 153))


def test_a_sketch_reads_from_another_drive_and_reloads_from_it(live, tmp_path):
    folder = home() / "prefix/drive_c" / tmp_path.name
    write(folder, {"часть.lua": "return 1"})
    session = live(f"value = dofile([[C:\\{folder.name}\\часть.lua]])")
    session.step()
    write(folder, {"часть.lua": "return 2"})
    session.step()
    assert session.eval("value") == "2"


def test_a_path_may_be_longer_than_260_characters(tmp_path):
    folder = tmp_path.joinpath(*["long" * 20] * 4)
    write(folder, {"main.lua": "print('far')"})
    assert run("render", on_drive(folder), *SMALL, "-o", on_drive(folder / "a.png")).stdout == "far\n"


def test_check_names_the_file_and_the_line(tmp_path):
    write(FOLDER, {"main.lua": "local a = 1\r\nfunction draw() gfx.circel(1, 1, 1) end\r\n"})
    path = on_drive(tmp_path / FOLDER / "main.lua")
    assert run("check", path, status=1).stderr.startswith(f"{path}:2: error: ")
    error = json.loads(run("check", path, "--json", status=1).stdout)["errors"][0]
    assert (error["file"], error["line"]) == (path, 2) and "circle" in error["message"]
    run("check", unpacked() / "scripts/cube.lua")


@pytest.mark.parametrize("words, status, message", [
    ("render none.lua -o a.png", 1, "none.lua: error: cannot open it: No such file or directory"),
    ("render main.lua -o none\\a.png", 1, "none\\a.png: error: cannot write it: there is no folder 'none\\'"),
    ("render main.lua -o a.png --size 4294967304x8", 2, "--size"),
    ("main.lua --headless=yes", 2, "--headless takes no value"),
    ("new main.lua\\inner", 1, "a file has its name"),
    ("art\\none", 1, "art\\none: error: "),
])
def test_bad_input_gets_a_clear_error(words, status, message):
    write(".", {"main.lua": "a = 1"})
    assert message in run(*words.split(), status=status).stderr


def test_raw_frames_reach_standard_output_unchanged():
    write(".", {"main.lua": "function draw() gfx.clear(10 / 255, 13 / 255, 26 / 255) end"})
    frames = subprocess.check_output([harness.LUSTER, "render", "main.lua", *SMALL, "--frames", "0:2", "-o", "-"],
                                     env=environment(), timeout=PATIENCE)
    assert frames == bytes([10, 13, 26, 255]) * 128


def test_the_environment_and_the_standard_library():
    assert printed("""
        print(os.getenv("GREETING"), ("%d %5.2f %g %a"):format(math.maxinteger, math.pi, 1e100, 1))
        print(os.date("%F %T %e %u %G-W%V", 1609632000 + 3723), os.time{ year = 2100, month = 1, day = 1, hour = 0 })
        local name = os.tmpname()
        print(io.open(name, "w"):write("x") ~= nil, os.remove(name), (io.open(name)))
        print(io.open("none"))
        print(io.open("NUL", "w"):write("x"):close())""", environment(GREETING="привет 世界")) == [
        "привет 世界\t9223372036854775807  3.14 1e+100 0x1p+0", "2021-01-03 01:02:03  3 7 2020-W53\t4102444800",
        "true\ttrue\tnil", "nil\tnone: No such file or directory\t2", "true"]


def test_commands_go_through_cmd_and_start_in_the_sketchs_folder(tmp_path):
    write(FOLDER, {"main.lua": r"""
        print(os.execute("exit 3"))
        print(os.execute('echo made> "é ж.txt"'))
        local reader = io.popen("echo one&& echo two")
        print(("%q"):format(reader:read("a")), reader:close())
        local writer = io.popen([[find "line" > copy.txt]], "w")
        for i = 1, 3 do writer:write("line ", i, "\r\n") end
        print(writer:close())"""})
    assert run("render", FOLDER, *SMALL, "-o", "a.png").stdout == (
        'nil\texit\t3\ntrue\texit\t0\n"one\\13\\\ntwo\\13\\\n"\ttrue\texit\t0\ntrue\texit\t0\n')
    assert (tmp_path / FOLDER / "é ж.txt").read_text() == "made\n"
    assert (tmp_path / FOLDER / "copy.txt").read_text() == "line 1\nline 2\nline 3\n"


def test_control_steps_seeks_and_replays_a_take(tmp_path):
    write(FOLDER, {"main.lua": """
        hoard, sum = {}, 0
        function update() hoard[#hoard + 1], sum = ("x"):rep(1 << 20), sum + input.mouse() end
        function draw() gfx.clear(sum / 255, 0, 0) end"""})
    session = Session(tmp_path, FOLDER, "--headless", *SMALL, "--fps", 10)
    try:
        session.command("mouse 3 0")
        session.step(50)
        session.command("seek 10")
        assert session.eval("#hoard .. 'ж'") == f"{session.command('status')['frame']}ж"
        session.command("seek 49")
        assert not session.send("step 4294967297")["ok"]
        session.command(f"save-take {on_drive(tmp_path / FOLDER / 'дубль.take')}")
    finally:
        session.close()
    run("render", FOLDER, "--take", f"{FOLDER}\\дубль.take", "--frame", 39, "-o", "a.png")
    assert near(open_picture("a.png").getpixel((4, 4)), (120, 0, 0), 0)


def test_control_through_a_pipe_of_windowss_own():
    write(".", {"inner.lua": "a = 6"})
    program = on_drive(unpacked() / "luster.exe")
    assert printed(f"""
        local inner = io.popen([["{program}" inner.lua --headless --size 8x8 --control]], "w")
        inner:write("eval a * 7", (" "):rep(3 << 20), "\\n")
        print(inner:close())""") == ['{"ok":true,"value":"42"}', "true\texit\t0"]


def test_control_at_a_console_in_any_script():
    write(".", {"main.lua": "print('up')"})
    terminal, its_end = pty.openpty()
    tty.setraw(its_end)  # Wine does so only once it is reading
    seen = b""

    def read_until(text):
        nonlocal seen
        while text not in re.sub(rb"\x1b\[[\d;?]*\w|\s", b"", seen):
            assert select.select([terminal], [], [], PATIENCE)[0], seen
            seen += os.read(terminal, 4096)

    with subprocess.Popen(["setsid", "--ctty", "--wait", harness.LUSTER, "main.lua", "--headless", *SMALL, "--control"],
                          env=environment(), stdin=its_end, stdout=its_end, stderr=its_end) as process:
        try:
            read_until(b"up")
            os.write(terminal, "eval utf8.codepoint('ж') .. utf8.char(1103)\r".encode())
            read_until('"1078я"'.encode())
            os.write(terminal, b"quit\r")
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
            os.close(terminal)
            os.close(its_end)


def test_a_page_names_its_files_with_slashes_and_has_no_drives(tmp_path):
    write(tmp_path / FOLDER, PARTS)
    run("render", on_drive(tmp_path / FOLDER / "main.lua"), "-o", "page.html")
    assert names_in(tmp_path / "page.html") == set(PARTS)
    write(".", {"far.lua": f"gfx.load_texture([[{on_drive(tmp_path / FOLDER / 'art/絵.png')}]])"})
    assert "絵.png: error: a page has no drives" in run("render", "far.lua", "-o", "far.html", status=1).stderr


@pytest.mark.parametrize("away", ["os.remove('a')", "os.rename('a', 'a.old')", "os.rename('b', 'a')"])
def test_a_handle_keeps_its_own_file_when_the_sketch_gives_the_name_to_another(away, tmp_path):
    write(tmp_path, {"a": "old", "b": "other"})
    printed(f"""local reader, writer = io.open("a"), io.open("a", "r+")
        assert({away})
        io.open("a", "w"):write(reader:read("a"):upper()):close()
        writer:write("stray"):close()""")
    assert (tmp_path / "a").read_text() == "OLD"


@pytest.mark.parametrize("sketch, output, status, cause", [
    ("main.lua", "ab:c.png", 1, "allows none of"),
    ('my sketch"', "a.png", 2, "ends in a backslash"),
])
def test_a_name_that_windows_cannot_have_is_refused(sketch, output, status, cause):
    write(".", {"main.lua": "\n"})
    assert cause in run("render", sketch, *SMALL, "-o", output, status=status).stderr
