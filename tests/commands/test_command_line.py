"""The command line: options, exit statuses, messages, `render`, and signals."""

import re
import select
import signal
import subprocess

import pytest

from harness import LUSTER, PATIENCE, ROOT, environment, near, open_picture, render, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

SMALL = ("--size", "32x24")
CORNER = "function draw() gfx.clear(0.2, 0.4, 0.6) gfx.color(0.8, 0.6, 0.2) gfx.rect(0, 0, 8, 4) end\n"
BLUE, GOLD, BLACK = (51, 102, 153, 255), (204, 153, 51, 255), (0, 0, 0, 255)
CLOCK = "function update(dt) print(app.frame, app.time, dt) end"
WANDERER = """
app.window{ clear = false }
local x = 0
function update(dt) x = x + 120 * dt end
function draw() gfx.color(math.random(), math.random(), 0.5) gfx.rect(x, math.random(0, 20), 3, 3) end
"""


def sketch(source, name="main.lua"):
    write(".", {name: source})
    return name


def printed(source, *options):
    return run("render", sketch(source), "-o", "out.png", *SMALL, *options).stdout


def numbers(output):
    return [[float(word) for word in line.split()] for line in output.splitlines()]


def pictures(folder):
    return sorted(path.name for path in folder.glob("*.png"))


def shows_corner(picture):
    return near(picture.getpixel((2, 2)), GOLD) and near(picture.getpixel((2, 20)), BLUE)


def test_version():
    assert re.fullmatch(r"luster \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize("arguments", ["--help", "-h", "render --help", "missing.lua --help", "help", "help render"])
def test_help_goes_to_standard_output(arguments):
    done = run(*arguments.split())
    assert "Usage:" in done.stdout and done.stderr == ""


@pytest.mark.parametrize("arguments, ending", [
    ("rendr hello", " (did you mean 'render'?)"), ("rendr hello -o a.png", " (did you mean 'render'?)"),
    ("chekc hello --json", " (did you mean 'check'?)"), ("example", " (did you mean 'examples'?)"), ("play hello", ""),
])
def test_a_mistyped_command_is_named(arguments, ending):
    sketch(CORNER, "hello/main.lua")
    words = arguments.split()
    assert f"'{words[0]}' is no command, file or folder{ending}\n" in run(*words, status=2).stderr


@pytest.mark.parametrize("name", ["help", "rendr"])
def test_a_sketch_may_have_a_name_like_a_command(name):
    sketch("print('ran')", f"{name}/main.lua")
    assert run(name, "--headless", "--quit-after", 1, *SMALL).stdout == "ran\n"


def test_help_and_the_page_name_the_same_options():
    def options(text):
        return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))

    assert options(run("--help").stdout) == options((ROOT / "docs/command-line.md").read_text())


@pytest.mark.parametrize("arguments, message", [
    ("", "name a sketch"),
    ("render -o a.png", "name a sketch"),
    ("main.lua main.lua", "one sketch runs at a time"),
    ("photo.png", "not a Lua sketch"),
    ("main.lua photo.png", "a sketch runs alone"),
    ("a.frag --dialect hlsl", "unknown dialect"),
    ("a.frag --set speed", "NAME=VALUE"),
    ("main.lua --szie 8x8", "did you mean '--size'"),
    ("main.lua -z", "unknown option '-z'"),
    ("main.lua --size", "--size needs a value"),
    ("main.lua --headless=yes", "--headless takes no value"),
    ("main.lua --headless --fullscreen", "--fullscreen needs a window"),
    ("main.lua -o a.png", "is for `luster render`"),
    ("main.lua --frame 3", "is for `luster render`"),
    ("render main.lua -o a.png --control", "is for live runs"),
    ("render main.lua", "needs -o"),
    ("render main.lua -o a.xyz", "must end in .png"),
    ("render main.lua -o a.png --frames 0:2", "numbered name"),
    ("render main.lua -o a%s.png --seconds 1", "numbered name"),
    ("render main.lua -o a%d.png --frame 1 --seconds 1", "only one of"),
])
def test_wrong_usage(tmp_path, arguments, message):
    write(".", {"main.lua": CORNER, "notes.txt": "words"})
    done = run(*arguments.split(), status=2)
    assert done.stderr.startswith("luster: error: ") and message.lower() in done.stderr.lower()
    assert done.stdout == "" and pictures(tmp_path) == []


@pytest.mark.parametrize("option, values", {
    "--size": ["64", "0x8", "8x0", "-8x8", "8x8x8", "8.5x8", "32769x8", "99999999999999999999x8", ""],
    "--samples": ["-1", "65", "2.5", "many"],
    "--fps": ["0", "-1", "nan", "inf", "60fps", ""],
    "--seed": ["1.5", "abc", "99999999999999999999", ""],
    "--frame": ["-1", "0.5", "1e12"],
    "--frames": ["3", "3:3", "4:2", ":4", "2:", "-1:2"],
    "--seconds": ["0", "1e9"],
    "--timeout": ["-1", "soon"],
    "--quit-after": ["0", "1.5"],
    "--max-memory": ["0", "1G"],
    "--max-gpu-memory": ["0", "1e30"],
    "--define": ["", "1A", "A B", "=1", "A=1\n2"],
}.items())
def test_a_bad_value_is_quoted_with_its_option(option, values):
    command = [] if option == "--quit-after" else ["render", "-o", "a%d.png"]
    for value in values:
        message = run(*command, sketch(CORNER), option, value, status=2).stderr
        assert f"{option} needs " in message and f"not '{value}'" in message


@pytest.mark.parametrize("command", [["render", "-o", "a.png"], ["--headless"], []])
def test_a_sketch_that_is_not_there(tmp_path, command):
    (tmp_path / "empty").mkdir()
    assert run(*command, "no.lua", status=1).stderr == "no.lua: error: cannot open it: No such file or directory\n"
    assert run(*command, "empty", status=1).stderr.startswith("empty: error: the folder holds no main.lua,")


@pytest.mark.parametrize("output", ["nowhere/a.png", "main.lua/a.png", "folder.png"])
def test_an_output_that_cannot_be_written(tmp_path, output):
    (tmp_path / "folder.png").mkdir()
    done = run("render", sketch(CORNER), "-o", output, *SMALL, status=1)
    assert done.stderr.startswith(f"{output}: error: cannot write it: ")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder.png", "main.lua"]


def test_no_display():
    done = run(sketch(CORNER), status=1, env=environment(XDG_RUNTIME_DIR="."))
    assert "cannot open a window" in done.stderr and "luster render" in done.stderr


def test_no_driver():
    done = run("render", sketch(CORNER), "-o", "a.png", status=1,
               env=environment(__EGL_VENDOR_LIBRARY_FILENAMES="none.json"))
    assert "found no EGL driver" in done.stderr and "apt install" in done.stderr


def test_a_driver_that_is_too_old(tmp_path):
    write(".", {"mesa.json": '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_mesa.so.0"}}'})
    old = environment(__EGL_VENDOR_LIBRARY_FILENAMES=str(tmp_path / "mesa.json"), MESA_GL_VERSION_OVERRIDE="2.1")
    message = run("render", sketch(CORNER), "-o", "a.png", status=1, env=old).stderr
    assert message.count("from Mesa") == 1 and "OpenGL 3.3" in message and "apt install" in message


def test_a_fault_names_its_line_and_keeps_the_old_output(tmp_path):
    write(".", {"a.png": "old", "main.lua": "function draw()\n  error('broken')\nend\n"})
    done = run("render", "main.lua", "-o", "a.png", *SMALL, status=1)
    assert done.stderr.startswith("main.lua:2: error: broken\n") and "error('broken')" in done.stderr
    assert (tmp_path / "a.png").read_text() == "old"


def test_a_fault_ends_a_sequence(tmp_path):
    run("render", sketch("function draw() assert(app.frame < 2) end"), "--frames", "0:5", "-o", "%d.png", *SMALL,
        status=1)
    assert pictures(tmp_path) == ["0.png", "1.png"]


def test_quit_ends_a_sequence_after_its_frame(tmp_path):
    sketch("function update() if app.frame == 2 then app.quit() end end")
    run("render", "main.lua", "--frames", "1:9", "-o", "%d.png", *SMALL)
    assert pictures(tmp_path) == ["1.png", "2.png"]
    assert "quit before frame 5" in run("render", "main.lua", "--frame", 5, "-o", "a.png", *SMALL, status=1).stderr


def test_a_range_equals_that_part_of_a_whole_run(tmp_path):
    run("render", sketch(WANDERER), "--frames", "0:6", "-o", "whole_%04d.png", *SMALL)
    run("render", "main.lua", "--frames", "3:5", "-o", "part_%04d.png", *SMALL)
    whole = [open_picture(f"whole_{frame:04}.png").tobytes() for frame in range(6)]
    assert len(set(whole)) == 6
    assert [name for name in pictures(tmp_path) if "part" in name] == ["part_0003.png", "part_0004.png"]
    assert [open_picture(f"part_{frame:04}.png").tobytes() for frame in (3, 4)] == whole[3:5]
    assert render("main.lua", "--frame", 5, *SMALL).tobytes() == whole[5]
    assert render("main.lua", *SMALL).tobytes() == whole[0]


def test_seconds_count_frames_at_the_rate_given(tmp_path):
    run("render", sketch(CORNER), "--seconds", 0.3, "--fps", 10, "--output", "%02d.png", *SMALL)
    assert pictures(tmp_path) == ["00.png", "01.png", "02.png"]


@pytest.mark.parametrize("options, rate", [((), 60), (("--fps", 8), 8), (("--fps=29.97",), 29.97)])
def test_time_advances_by_a_fixed_step(options, rate):
    expected = [pytest.approx([frame, frame / rate, 1 / rate]) for frame in range(4)]
    assert numbers(printed(CLOCK, "--frame", 3, *options)) == expected
    assert numbers(run("main.lua", "--headless", "--no-vsync", "--quit-after", 4, *SMALL, *options).stdout) == expected


def test_the_seed_decides_the_random_numbers():
    def draws(*options):
        return printed("print(math.random(1 << 40)) function draw() print(math.random(1 << 40)) end", *options).split()

    assert draws() == draws("--seed", 0)
    assert draws("--seed", 7) == draws("--seed", 7)
    assert len({*draws(), *draws("--seed", 7), *draws("--seed", -7)}) == 6


@pytest.mark.parametrize("source, options, size", [
    ("", (), (1280, 720)),
    ("app.window{ width = 41, height = 31 }", (), (41, 31)),
    ("app.window{ width = 41 }", (), (41, 720)),
    ("app.window{ width = 41, height = 31 }", ("--size", "17X9"), (17, 9)),
    ("", ("--size", "1x1"), (1, 1)),
])
def test_size(source, options, size):
    done = run("render", sketch(source + " print(app.width, app.height, app.density)"), "-o", "a.png", *options)
    assert numbers(done.stdout) == [[*size, 1]]
    assert open_picture("a.png").size == size


@pytest.mark.parametrize("source, options, smooth", [
    ("", (), True),
    ("", ("--samples", 1), False),
    ("", ("--samples", 0), False),
    ("", ("--samples", 64), True),
    ("app.window{ samples = 1 }", (), False),
    ("app.window{ samples = 1 }", ("--samples", 4), True),
    ("app.window{ samples = 4 }", ("--samples", 1), False),
])
def test_samples(source, options, smooth):
    picture = render(sketch(source + " function draw() gfx.polygon{ 0, 0, 31, 3, 5, 23 } end"), *SMALL, *options)
    assert (len(picture.getcolors()) > 2) == smooth


@pytest.mark.parametrize("clear, first_mark", [("true", BLACK), ("false", GOLD)])
def test_clear_false_keeps_earlier_frames(clear, first_mark):
    sketch(f"app.window{{ clear = {clear} }}"
           "function draw() gfx.color(0.8, 0.6, 0.2) gfx.rect(app.frame * 8, 0, 4, 4) end")
    picture = render("main.lua", "--frame", 2, *SMALL)
    assert near(picture.getpixel((2, 2)), first_mark) and near(picture.getpixel((18, 2)), GOLD)


def test_output_is_opaque_unless_transparent():
    sketch("function draw() gfx.color(0.8, 0.6, 0.2, 0.5) gfx.rect(0, 0, 8, 8) end")
    opaque, clear = render("main.lua", *SMALL), render("main.lua", "--transparent", *SMALL)
    assert near(opaque.getpixel((2, 2)), (102, 77, 26, 255)) and opaque.getpixel((20, 20)) == BLACK
    assert near(clear.getpixel((2, 2)), (204, 153, 51, 128), 3) and clear.getpixel((20, 20))[3] == 0


def test_hdr_output(tmp_path):
    run("render", sketch(CORNER), "-o", "a.HDR", *SMALL)
    contents = (tmp_path / "a.HDR").read_bytes()
    assert contents.startswith(b"#?RADIANCE") and b"\n-Y 24 +X 32\n" in contents


@pytest.mark.parametrize("options", ["-I lib -D RED=0.2 -DON", "--include lib --define RED=0.2 --define=ON"])
def test_include_folders_and_macros_reach_shaders(options):
    write(".", {
        "lib/green.glsl": "const float green = 0.4;\n",
        "a.frag": '#include "green.glsl"\n#ifdef ON\nvoid main() { gl_FragColor = vec4(RED, green, .6, 1.); }\n#endif',
        "main.lua": "function draw() gfx.shader(gfx.load_shader('a.frag')) gfx.rect(0, 0, 32, 24) end",
    })
    assert near(render("main.lua", *SMALL, *options.split()).getpixel((9, 9)), BLUE)


@pytest.mark.parametrize("source, option", [
    ("local text = ('x'):rep(40 << 20)", "--max-memory"),
    ("local texture = gfx.new_texture(2048, 2048)", "--max-gpu-memory"),
])
def test_memory_caps(source, option):
    assert option in run("render", sketch(source), "-o", "a.png", *SMALL, option, 8, status=1).stderr
    run("render", "main.lua", "-o", "a.png", *SMALL, option, 256)


@pytest.mark.parametrize("command", ["render -o a.png --timeout 0.2", "--headless --quit-after 1"])
def test_timeout_stops_an_endless_frame(command):
    done = run(*command.split(), sketch("function draw()\n  while true do end\nend"), *SMALL, status=1)
    assert done.stderr.startswith("main.lua:2: error: ") and "--timeout" in done.stderr


def test_quit_after_reports_a_standing_fault():
    done = run(sketch("function draw() assert(app.frame < 1) end"), "--headless", "--quit-after", 5, *SMALL, status=1)
    assert done.stderr.count("error: ") == 1


@pytest.mark.parametrize("name, argument", [
    ("my sketches/día 1.lua", "my sketches/día 1.lua"),
    ("100%s%n/%d.lua", "100%s%n/%d.lua"),
    ("LOUD.LUA", "LOUD.LUA"),
    ("-dash.lua", "-dash.lua"),
    ("café %s/main.lua", "café %s"),
    ("folder.lua/main.lua", "folder.lua/"),
    ("main.lua", "."),
])
def test_sketch_names(tmp_path, name, argument):
    write(".", {name: "dofile 'corner.lua'", (tmp_path / name).with_name("corner.lua"): CORNER})
    run("render", "-o", "a.png", *SMALL, "--", argument)
    assert shows_corner(open_picture("a.png"))


@pytest.mark.parametrize("output, written", [
    ("Été 1.PNG", "Été 1.PNG"),
    ("100%.png", "100%.png"),
    ("%s%n.png", "%s%n.png"),
    ("50%dark.png", "50%dark.png"),
    ("my%20dog.png", "my%20dog.png"),
    ("%s_%03dx.png", "%s_002x.png"),
    ("%d/%d.png", "%d/2.png"),
])
def test_output_names(tmp_path, output, written):
    (tmp_path / "%d").mkdir()
    run("render", sketch(CORNER), "--frame", 2, "-o", output, *SMALL)
    assert shows_corner(open_picture(written))


@pytest.mark.parametrize("start, ending", [("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_byte_order_marks_and_line_endings(start, ending):
    lines = ["-- é", CORNER.strip(), "function update() assert(app.frame == 0, 'late') end", ""]
    sketch(start + ending.join(lines))
    assert shows_corner(render("main.lua", *SMALL))
    message = run("render", "main.lua", "--frame", 1, "-o", "a.png", *SMALL, status=1).stderr
    assert message.startswith("main.lua:3: error: late\n") and lines[2] + "\n" in message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
@pytest.mark.parametrize("command, rest, status, message", [
    ("--headless", "", 0, ""),
    ("--headless --fps 0.001", "", 0, ""),
    ("--headless --timeout 0", "while true do end", 0, ""),
    ("render -o a.png --frame 1000000000", "", 1, r"luster: error: interrupted before frame \d+\n"),
    ("render -o a.png", "while true do end", 1, r"luster: error: interrupted before frame 0\n"),
], ids=["live", "between frames", "endless frame", "render", "endless render"])
def test_signals(tmp_path, number, command, rest, status, message):
    sketch(f"local canvas = gfx.new_canvas() function draw() if app.frame == 0 then print('up') end {rest} end")
    with subprocess.Popen([LUSTER, *command.split(), "main.lua", *SMALL], env=environment(), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert select.select([process.stdout], [], [], PATIENCE)[0] and process.stdout.readline() == "up\n"
            process.send_signal(number)
            errors = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert process.returncode == status and re.fullmatch(message, errors), errors
    assert pictures(tmp_path) == []


TOY = "void mainImage(out vec4 color, vec2 at) { color = %s; }\n"
BLUE_TOY, WHITE_TOY = TOY % "vec4(.2, .4, .6, 1)", TOY % "vec4(1)"
SHOWS_BUFFER = TOY % "texture(iChannel0, vec2(.5))"


@pytest.mark.parametrize("files", [
    {"Só.FRAG": "\ufeff" + BLUE_TOY, "._Só.FRAG": WHITE_TOY, "notes.txt": WHITE_TOY, "package.json": "{}"},
    {"a.glsl": BLUE_TOY, "library.glsl": "float half_of(float x) { return x / 2.; } // void main()"},
    {"a.glsl": BLUE_TOY, "vertex.glsl": "void main() { gl_Position = vec4(0); }"},
    {"a.glsl": WHITE_TOY, "main.frag": BLUE_TOY, "z.glsl": WHITE_TOY},
    {"a.glsl": BLUE_TOY, "b.glsl": '#iChannel0 "file://a.glsl"\n' + SHOWS_BUFFER},
    {"Image.glsl": SHOWS_BUFFER, "Buffer A.glsl": BLUE_TOY},
    {"main.lua": "function draw() gfx.clear(.2, .4, .6) end", "main.frag": WHITE_TOY},
], ids=["alone", "library", "vertex shader", "main", "buffer", "shadertoy tabs", "sketch first"])
def test_a_folder_runs_its_one_shader(files):
    write("a folder", files)
    assert near(render("a folder", *SMALL).getpixel((1, 1)), BLUE)


@pytest.mark.parametrize("other", ["b.glsl", "sketch.lua"])
def test_a_folder_that_leaves_a_choice_is_refused(other):
    write("a folder", {"a.glsl": BLUE_TOY, other: WHITE_TOY})
    assert "no one shader to run" in run("render", "a folder", "-o", "a.png", status=1).stderr
