"""Exports repeat, a range equals its part of a whole run, and the manual's ways to split a render work."""

import os
import re
import subprocess
from pathlib import Path

import numpy
import pytest

from harness import LUSTER, PATIENCE, ROOT, environment, found, near, open_picture, render, run, write
from videos import decode, probe

pytestmark = pytest.mark.usefixtures("in_own_folder")

CHANCE = """
math.randomseed(os.time())
local born, sparks = math.random(), gfx.new_particles{ rate = 400, position = {32, 24}, speed = 90, spread = 6 }
local shader = gfx.new_shader{ fragment = [[
  void mainImage(out vec4 color, in vec2 at) { color = vec4(fract(iDate.wzy / vec3(7, 40, 13)), 1); }]] }
function update(dt) sparks:update(dt) math.randomseed() end
function draw()
  gfx.effect(shader)
  gfx.draw(sparks)
  gfx.text(("%s\\n%s %s\\n%s %s"):format(os.date("%X %d"), os.time() % 1000, os.clock(), born, math.random()), 0, 0, 11)
end
"""


def frames_of(*arguments, **how):
    """Returns the bytes of each numbered picture, by its number."""
    run("render", *arguments, "--size", "64x48", "-o", "frame_%d.png", **how)
    frames = {int(path.stem[6:]): open_picture(path).tobytes() for path in Path().glob("frame_*.png")}
    for number in frames:
        os.remove(f"frame_{number}.png")
    return frames


def printed(source, *options, **how):
    write(".", {"main.lua": source})
    return run("render", "main.lua", "--size", "8x8", "-o", "a.png", *options, **how).stdout.splitlines()


def test_a_range_in_another_time_zone_equals_its_part_of_the_whole():
    write(".", {"main.lua": CHANCE})
    whole = frames_of("main.lua", "--frames", "0:8", env=environment(TZ="WEST+11"))
    assert len(set(whole.values())) == 8
    part = frames_of("main.lua", "--frames", "5:8", env=environment(TZ="EAST-13"))
    assert part == {number: whole[number] for number in (5, 6, 7)}
    assert frames_of("main.lua", "--frame", 5, "--seed", 1)[5] != whole[5]


def test_the_clocks_follow_the_frames():
    source = """local function tell() print(os.time(), os.date("%F %T %z"), os.clock()) end
      tell()
      print(os.time{ year = 1970, month = 1, day = 2, hour = 0 }, os.date("%H", 3600))
      function draw() if app.frame == 5 then tell() end end"""
    assert printed(source, "--fps", 2, "--frame", 5, env=environment(TZ="EAST-13")) == [
        "1704110400\t2024-01-01 12:00:00 +0000\t0.0", "86400\t01", "1704110402\t2024-01-01 12:00:02 +0000\t2.5"]


def test_a_loop_that_waits_for_a_clock_ends_the_same_way_each_time():
    source = """local function wait(clock, span)
        local turns, start = 0, clock()
        while clock() - start < span do turns = turns + 1 end
        print(turns)
      end
      wait(os.clock, 0.01)
      function draw() wait(os.clock, 0.01) wait(os.time, 1) end"""
    turns = printed(source)
    assert len(turns) == 3 and min(map(int, turns)) > 0 and printed(source) == turns


@pytest.mark.parametrize("options", [["render", "-o", "a.png"], ["check"], ["--headless", "--quit-after", 1]])
def test_every_run_with_no_window_has_the_fixed_calendar_and_a_live_one_a_real_stopwatch(options):
    write(".", {"main.lua": "function draw() if app.frame == 0 then print(os.time(), os.clock() > 0) end end"})
    has_run = "true" if "--headless" in options else "false"
    assert f"1704110400\t{has_run}\n" in run(*options, "main.lua", "--size", "8x8").stdout


@pytest.mark.parametrize("length", [2, 3, 9, 100, 101, 999, 40000])
def test_sorting_keeps_equal_elements_in_order(length):
    source = f"""local list, plain, loose = {{}}, {{}}, {{}}
      for i = 1, {length} do list[i], plain[i], loose[i] = i, i * 37 % 1000, i % 3 end
      table.sort(list, function(a, b) return a // 2 % 7 > b // 2 % 7 end)
      table.sort(plain)
      table.sort(loose, function(a, b) return a <= b end)
      for _, each in ipairs{{ list, plain, loose }} do print(table.concat(each, " ")) end"""
    numbers = range(1, length + 1)
    assert [list(map(int, line.split())) for line in printed(source)] == [
        sorted(numbers, key=lambda number: -(number // 2 % 7)), sorted(number * 37 % 1000 for number in numbers),
        sorted(number % 3 for number in numbers)]


def test_sorting_fails_as_lua_s_does():
    source = """local function try(...) print(pcall(function(...) table.sort(...) end, ...)) end
      try() try(7) try("text") try(io.stdout) try({}, 7) try({1}, 7) try({2, 1}, 7) try({2, 1}, nil, 7)
      try{ {}, {} } try{ 1, "2" } try{ false, 1 } try({2, 1}, function() error("mine") end)
      try(setmetatable({}, { __len = function() return math.maxinteger end }))
      try(setmetatable({}, { __len = function() return "many" end }))
      local real = { "c", "a", "b" }
      try(setmetatable({}, { __len = function() return #real end, __index = real, __newindex = real }))
      print(table.concat(real))"""
    ours = printed(source)
    assert ours == subprocess.check_output([found("lua"), "main.lua"], text=True).splitlines()


def test_sorting_makes_no_garbage():
    source = """local list = {}
      local before
      collectgarbage("stop")
      for round = 1, 20 do
        for i = 1, 500 do list[i] = i * 37 % 101 end
        table.sort(list)
        if round == 2 then before = collectgarbage("count") end -- the stack has grown by now
      end
      print(collectgarbage("count") - before)"""
    assert printed(source) == ["0.0"]


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif"])
def test_a_video_repeats_byte_for_byte(name):
    write(".", {"main.lua": CHANCE})
    files = []
    for _ in range(2):
        run("render", "main.lua", "--size", "64x48", "--frames", "0:4", "-o", name)
        files.append(Path(name).read_bytes())
    assert files[0] == files[1]


def isf(first_pass, persistent="false"):
    return '/*{ "PASSES": [{"TARGET": "kept", "PERSISTENT": %s}, {}] }*/\n' % persistent + (
        "void main() { if (PASSINDEX == 0) { %s } else gl_FragColor = IMG_THIS_PIXEL(kept); }" % first_pass)


PAINT = "gl_FragColor = vec4(0.1 * float(FRAMEINDEX % 8), fract(TIME), 0.5, 1.0);"
SHADERS = {
    "no state": {"a.fs": isf(PAINT)},
    "feedback": {"a.fs": isf("gl_FragColor = IMG_THIS_PIXEL(kept) + 0.1;", "true")},
    "discard": {"a.fs": isf("if (int(gl_FragCoord.x) / 8 != FRAMEINDEX) discard; " + PAINT)},
    "moving quad": {"a.fs": isf(PAINT),
                    "a.vs": "void main() { isf_vertShaderInit(); gl_Position.x += 0.2 * float(FRAMEINDEX); }"},
    "backbuffer": {"a.frag": "uniform sampler2D backbuffer; uniform vec2 resolution; uniform float time;\n"
                             "void main() { gl_FragColor = texture2D(backbuffer, vec2(0.5)) + 0.1; }"},
}


@pytest.mark.parametrize("kind", SHADERS)
def test_a_shader_s_range_equals_its_part_of_the_whole(kind):
    write(".", SHADERS[kind])
    name = next(iter(SHADERS[kind]))
    whole = frames_of(name, "--frames", "0:6")
    assert len(set(whole.values())) == 6
    assert frames_of(name, "--frames", "4:6") == {4: whole[4], 5: whole[5]}


@pytest.mark.parametrize("name, source", [
    ("a.fs", isf(PAINT)),
    ("a.glsl", "void mainImage(out vec4 color, in vec2 at) {\n"
               "  if (at.x > 4.0) discard;\n  color = vec4(0.1 * float(iFrame % 8), fract(iTime), 0.5, 1);\n}"),
], ids=["two passes", "discard on the screen"])
def test_a_shader_with_no_state_jumps(name, source):
    """Running through these frames would take far too long."""
    write(".", {name: source})
    assert near(render(name, "--size", "8x8", "--fps", 1000, "--frame", 16_000_250).getpixel((1, 1)), (51, 64, 128))


def manual_script(mark):
    """The manual's block that holds `mark`, with a tenth of the frames, and small ones."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/export.md").read_text(), re.DOTALL)
    block, = [block for block in blocks if re.search(mark, block)]
    return re.sub(r"\b60\b", "6", block).replace("599", "59")


def shell(script, **variables):
    write(".", {"bin/luster": '#!/bin/sh\nexec "$REAL_LUSTER" "$@" --size 64x48\n'})
    os.chmod("bin/luster", 0o755)
    env = environment(PATH=f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}", REAL_LUSTER=str(LUSTER),
                      PARALLEL_HOME=os.getcwd(), **variables)
    subprocess.run(["sh", "-ec", script], env=env, stdin=subprocess.DEVNULL, check=True, timeout=5 * PATIENCE)


# Red tells the frame's number.
SCENE = "void mainImage(out vec4 color, in vec2 at) { color = vec4(float(iFrame) / 63.75, at.y / 96.0, 0.5, 1); }"


def test_the_manual_s_gnu_parallel_pictures_are_those_of_a_whole_run():
    write(".", {"scene.glsl": SCENE})
    whole = frames_of("scene.glsl", "--frames", "0:60")
    shell(manual_script(r"parallel .*\.png"))
    assert len(set(whole.values())) == 60
    assert {int(path.stem[6:]): open_picture(path).tobytes() for path in Path().glob("frame_*.png")} == whole


def test_the_manual_s_gnu_parallel_video_is_that_of_a_whole_run():
    write(".", {"scene.glsl": SCENE})
    whole = numpy.frombuffer(b"".join(frame for _, frame in sorted(frames_of("scene.glsl", "--seconds", 1).items())),
                             numpy.uint8).reshape(60, 48, 64, 4)
    shell(manual_script(r"parallel .*\.mp4"))
    joined, stream = decode("clip.mp4"), probe("clip.mp4")
    assert joined.shape == whole.shape and abs(joined - whole).mean(axis=(1, 2)).max() < 2.5
    assert (stream["r_frame_rate"], stream["color_space"]) == ("60/1", "bt709")
    assert abs(float(stream["duration"]) - 1) < 0.005


def test_the_manual_s_slurm_task_renders_its_part():
    write(".", {"scene.glsl": SCENE})
    shell(manual_script("SBATCH"), SLURM_ARRAY_TASK_ID="3")
    assert abs(decode("part_1003.mp4")[..., 0].mean(axis=(1, 2)) - numpy.arange(18, 24) * 4).max() < 2.5
