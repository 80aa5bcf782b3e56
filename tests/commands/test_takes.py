"""Input by control commands, `save-take`, and `--take` live, in exports and in `check`."""

import json
import shutil
from pathlib import Path

import pytest

from harness import Session, files_in, open_picture, render, run, write
from videos import SCENE, decode, frame_numbers, probe

pytestmark = pytest.mark.usefixtures("in_own_folder")

PAINT = """
local paper = gfx.new_canvas()
local radius = param.slider("radius", 3, 1, 9)
function draw()
  gfx.canvas(paper)
  gfx.color(math.random(), param.slider("green", 0.5, 0, 1), input.down("a") and 1 or 0)
  local x, y = input.mouse()
  if input.down("mouse_left") then gfx.circle(x, y, radius) end
  gfx.canvas()
  gfx.color(1, 1, 1)
  gfx.image(paper, 0, 0)
end
"""
TRAIL = """
uniform sampler2D u_backbuffer;
uniform vec2 u_resolution, u_mouse;
uniform float u_time;
uniform float reach; // = 4 [1, 9]
void main() {
  vec3 last = texture2D(u_backbuffer, gl_FragCoord.xy / u_resolution).rgb;
  gl_FragColor = vec4(distance(gl_FragCoord.xy, u_mouse) < reach ? vec3(1.0, u_time * 6.0, 0.2) : last * 0.9, 1.0);
}
"""
GESTURE = ["mouse 10.25 10", "press mouse_left", "step 2", "set {}=6", "mouse 30 20", "press a", "step 2",
           "release a", "mouse 50 35", "step 2", "release mouse_left", "step"]


def perform(session, parameter="radius"):
    """Saves a.take, and returns the picture of each frame."""
    pictures = []
    for line in GESTURE:
        if not line.startswith("step"):
            session.command(line.format(parameter))
            continue
        for _ in range(int(line[4:] or 1)):
            session.step()
            pictures.append(session.picture().tobytes())
    assert session.command("save-take a.take")["frames"] == len(pictures) == 7
    assert len(set(pictures)) > 4
    return pictures


def written(*lines):
    """A take as a program of the user's might write it."""
    return (f"luster take 1\nsketch {Path.cwd().name}/main.lua\nseed 0\nsize 64 48\nstart pixels=64,48 density=1\n"
            + "".join(f"frame {line}\n" for line in lines) + f"end {len(lines)} unchecked\n")


@pytest.mark.parametrize("files, parameter", [({"main.lua": PAINT}, "radius"), ({"trail.frag": TRAIL}, "reach")])
def test_an_export_and_its_parts_have_the_pixels_that_were_seen(live, tmp_path, files, parameter):
    seen = perform(live(files, "--seed", 7, "--fps", 30, "--set", f"{parameter}=2"), parameter)
    name = next(iter(files))
    assert run("render", name, "--take", "a.take", "-o", "whole_%d.png").stderr == ""
    assert [open_picture(path).tobytes() for path in sorted(tmp_path.glob("whole_*"))] == seen
    run("render", name, "--take", "a.take", "--frames", "3:5", "-o", "part_%d.png")
    assert [open_picture(path).tobytes() for path in sorted(tmp_path.glob("part_*"))] == seen[3:5]

    # Moved, renamed and edited, it still plays. A lone picture is of the last frame.
    moved = "elsewhere/new_" + name
    write(tmp_path, {moved: files[name].replace("\n", "\n\n").replace("9", "9.0", 1)})
    assert render(moved, "--take", "a.take").tobytes() == seen[-1]


def test_a_take_plays_live_and_can_be_rewound_and_taken_over(live):
    seen = perform(live(PAINT, "--seed", 7))
    session = live(PAINT, "--take", "a.take")
    assert "this run reads" in session.send("save-take a.take")["error"]
    session.step(7)
    assert session.picture().tobytes() == seen[6]
    session.command("seek 3")
    session.step()
    assert session.picture().tobytes() == seen[3]
    session.command("mouse 10 40")
    session.step()
    assert session.command("save-take b.take")["frames"] == 5
    assert render("main.lua", "--take", "b.take").tobytes() == session.picture().tobytes() != seen[4]
    session.command("restart")
    session.step(7)
    assert session.picture().tobytes() == seen[6]


def test_a_take_that_does_not_fit_is_refused(live, tmp_path):
    perform(live(PAINT, "--seed", 7, "--set", "green=1"))
    lines = Path("a.take").read_text().splitlines()

    def line_of(keyword):
        return 1 + [line.split()[0] for line in lines].index(keyword)

    write(tmp_path, {"other.lua": SCENE, "gone/main.lua": PAINT.replace('param.slider("green", 0.5, 0, 1)', "1")})
    for arguments, keyword, cause in [
        (["other.lua"], "sketch", "another sketch"),
        (["main.lua", "--seed", 0], "seed", "--seed 7, not 0"),
        (["main.lua", "--size", "128x96"], "start", "use --scale"),
        (["main.lua", "--fps", 24], "fps", "--fps 60, not 24"),
        (["main.lua", "--frame", 7], "end", "frames 0 to 6"),
        (["main.lua", "--seconds", 1], "end", "lasts 0.116667 seconds"),
        (["gone"], "parameter", "no such parameter"),
    ]:
        said = run("render", *arguments, "--take", "a.take", "-o", "out_%d.png" if "--seconds" in arguments
                   else "out.png", status=1).stderr
        assert said.splitlines()[-1].startswith(f"a.take:{line_of(keyword)}: error: ") and cause in said
    assert not [name for name in files_in(tmp_path) if name.endswith(".png")]
    run("render", "main.lua", "--take", "a.take", "--seed", 7, "--size", "64x48", "--fps", 60, "-o", "out.png")

    session = Session(tmp_path, "gone", "--headless", "--take", "a.take")
    session.step(7)
    session.command("save-take b.take")
    session.close()
    assert f"a.take:{line_of('parameter')}: warning" in session.log
    assert "b.take" not in run("render", "gone", "--take", "b.take", "-o", "out.png").stderr


def test_check_runs_every_frame_of_a_take(tmp_path):
    write(tmp_path, {"main.lua": SCENE + "function update() assert(not input.pressed('x')) end",
                     "a.take": written(*["step=0.01"] * 40, "pressed=x"), "cut.take": written("")[:-20]})
    for take, file in [("a.take", "main.lua"), ("cut.take", "cut.take")]:
        (error,) = json.loads(run("check", "main.lua", "--take", take, "--json", status=1).stdout)["errors"]
        assert error["file"] == file and error["line"] > 0


def test_a_video_keeps_the_pace_of_uneven_steps_and_one_size(tmp_path):
    steps = ["step=0.1 time=0", "step=0.3", "step=0.02", "step=0.08", "step=0.2 pixels=33,25", "step=0.1 pixels=64,48"]
    write(tmp_path, {"main.lua": SCENE, "a.take": written(*steps)})
    run("render", "main.lua", "--take", "a.take", "--fps", 10, "-o", "whole.mp4")
    # The frames come at 0, 0.3, 0.32, 0.4, 0.6 and 0.7 s. The small one lacks the corner with its number.
    shown = frame_numbers(decode("whole.mp4"))
    assert shown[:6] + shown[7:] == [0, 0, 0, 2, 3, 3, 5] and probe("whole.mp4")["r_frame_rate"] == "10/1"
    run("render", "main.lua", "--take", "a.take", "--fps", 10, "--frames", "3:6", "-o", "part.mp4")
    assert frame_numbers(decode("part.mp4")) == shown[4:]


def test_a_version_1_take_plays_for_good(tmp_path):
    shutil.copytree(Path(__file__).parent / "takes", tmp_path, dirs_exist_ok=True)
    assert run("render", "report.lua", "--take", "version_1.take", "-o", "out.png").stdout.splitlines() == [
        "0 0 80x60 at 0.0,0.0 level=2 shape=round 2024-01-01 12:00:00",
        "1 0.04 80x60 at 12.5,7.0 level=2 shape=round 2024-01-01 12:00:00 mouse_left",
        "2 0.08 80x60 at 20.0,30.1 level=0.1 shape=very square 2024-01-01 12:00:00 mouse_left ,",
        "3 0.12 80x60 at 20.0,30.1 level=0.1 shape=very square 2024-01-01 12:00:00 ,",
    ]


def test_an_export_tells_the_performers_time_of_day(tmp_path):
    # 1700000000 is 22:13:20 on 14 November 2023 in UTC.
    take = written("", "unix=1700000100").replace("start", "start unix=1700000000 day=2023,11,15 clock=13400")
    write(tmp_path, {"main.lua": "function draw() print(os.date('%F %T')) end", "a.take": take})
    assert run("render", "main.lua", "--take", "a.take", "-o", "out.png").stdout.splitlines() == [
        "2023-11-15 03:43:20", "2023-11-15 03:45:00"]


def test_bad_arguments_are_explained(live):
    session = live(PAINT)
    for line, cause in [
        ("save-take a.take", "until a frame has run"), ("step", None), ("save-take main.lua", "this run reads"),
        ("save-take no/a.take", "no/a.take"), ("mouse 1", "X and Y"), ("mouse 1 nan", "X and Y"),
        ("mouse 1 2 3", "X and Y"), ("mouse 1-2", "X and Y"), ("press return", "did you mean 'enter'"),
        ("release spcae", "'space'"), ("seek -1", "number of a frame"), ("seek 1.5", "number of a frame"),
        ("seek 99999999999", "number of a frame"), ("loop 5:5", "A below B"), ("loop 1", "A below B"),
        ("replay 2", "takes no argument"),
    ]:
        answer = session.send(line)
        assert cause in answer["error"] if cause else answer["ok"]
    assert Path("main.lua").read_text() == PAINT and session.command("status")["frame"] == 1


AGAIN = "count = 0 function draw() count = count + 1 print(count) if count == 3 then app.restart() end end"


def test_a_sketch_restarts_itself_live_and_in_an_export_but_not_in_a_take(live, tmp_path):
    session = live(AGAIN)
    assert session.command("step 5")["frame"] == 2 and session.eval("count") == "2"
    session.save("main.lua", AGAIN + " function update() app.restart() error('no') end")
    session.command("seek 1")
    session.step()
    assert session.eval("count") == "2"
    session.save("main.lua", AGAIN + " app.restart()")
    session.step(0)
    session.command("eval count = 10")
    session.step()
    assert "top level" in session.errors()[0]["message"] and session.eval("count") == "11"

    write(tmp_path, {"main.lua": AGAIN, "a.take": written(*[""] * 5)})
    assert run("render", "main.lua", "--size", "8x8", "--frame", 4, "-o", "out.png").stdout.split() == list("12312")
    assert run("render", "main.lua", "--take", "a.take", "-o", "out.png").stdout.split() == list("12345")


DEVICES = """input.capture(true)
log = ""
function update()
  log = log .. ("%s|%s|%s|%s|%s;"):format(input.text(), input.gamepad("left_x"), input.gamepad("a", 4),
    input.gamepad_pressed("a", 4), input.drag())
end
function draw() if app.frame == 4 then print(log) end end"""


def test_text_controllers_and_a_captured_pointer_are_recorded_and_rewound(live, tmp_path):
    session = live(DEVICES)
    long_text = "é" * 40
    for commands in (["mouse 1 1", "type a b=%,"], ["gamepad left_x -0.25", "gamepad a 1 4", "mouse 11 1"],
                     [f"type {long_text}"], ["gamepad a 0 4"], []):
        for command in commands:
            session.command(command)
        session.step()
    expected = ("a b=%,|0.0|false|false|0.0;|-0.25|true|true|10.0;" + f"{long_text[:31]}|-0.25|true|false|0.0;"
                + f"{long_text[31:]}|-0.25|false|false|0.0;|-0.25|false|false|0.0;")
    assert session.eval("log") == expected
    session.command("seek 0")
    session.step(5)
    assert session.eval("log") == expected
    session.command("save-take all.take")
    assert (tmp_path / "all.take").read_text().startswith("luster take 1\nuses text\nuses gamepad\nsketch ")
    assert run("render", "main.lua", "--take", "all.take", "-o", "out.png", cwd=tmp_path).stdout == expected + "\n"


@pytest.mark.parametrize("command, cause", [("gamepad lefty 1", "did you mean 'left_y'"), ("gamepad a", "a value"),
                                            ("gamepad a 2", "from -1 to 1"), ("gamepad a 1 5", "from 1 to 4")])
def test_a_bad_gamepad_command_says_why(live, command, cause):
    assert cause in live("").send(command)["error"]
