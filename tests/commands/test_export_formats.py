"""Motion blur, sprite sheets, ProRes, OpenEXR and raw frames, alone and together."""

import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import LUSTER, PATIENCE, environment, near, open_picture, run, write
from videos import BLUE, GOLD, SCENE, decode, export, frame_numbers, output_of, probe

pytestmark = pytest.mark.usefixtures("in_own_folder")
# A bar 16 wide that moves 32 in each frame, by the clock or by its own steps.
BY_TIME = "function draw() gfx.rect(app.time * 60 * 32, 0, 16, 48) end"
BY_STEPS = "x = -32 function update(dt) x = x + dt * 60 * 32 end function draw() gfx.rect(x, 0, 16, 48) end"
DISC = "function draw() gfx.color(1, 0.5, 0, 0.5) gfx.rect(8 + app.frame, 8, 16, 16) end"


def pixels(name):
    return np.asarray(open_picture(name), int)


def encoded(light):
    return round(255 * (1.055 * light ** (1 / 2.4) - 0.055)) if light else 0


def raw(*options, source=SCENE):
    write(".", {"main.lua": source})
    done = subprocess.run([LUSTER, "render", "main.lua", "--size", "64x48", "-o", "-", *options], env=environment(),
                          capture_output=True, check=True, timeout=PATIENCE)
    return np.frombuffer(done.stdout, np.uint8).reshape(-1, 48, 64, 4).astype(int), done.stderr.decode()


def exr_planes(name, size):
    green, blue, red, alpha = np.frombuffer(output_of(
        "ffmpeg", "-v", "error", "-i", name, "-pix_fmt", "gbrapf32le", "-f", "rawvideo", "-"), "<f4").reshape(4, *size)
    return np.stack([red, green, blue, alpha], -1)


@pytest.mark.parametrize("source", [BY_TIME, BY_STEPS])
@pytest.mark.parametrize("shutter, quarters",
                         [((), [1, 2, 3, 4, 3, 2, 1, 0]), (("--shutter", 1), [1, 1, 2, 2, 2, 2, 2, 2])])
def test_blur_averages_moments_in_linear_light(source, shutter, quarters):
    export("a.png", "--frame", 1, "--motion-blur", 4, *shutter, source=source)
    row = pixels("a.png")[20, :, 0]
    assert not row[:32].any() and near(row[34::4], [encoded(count / 4) for count in quarters], 1)


def test_a_lone_shader_blurs():
    write(".", {"a.frag": "void main() { gl_FragColor = vec4(vec3(u_time * 60.0 > 5.2), 1.0); }"})
    run("render", "a.frag", "--size", "8x8", "--frame", 5, "--motion-blur", 4, "-o", "a.png")
    assert near(pixels("a.png")[4, 4], [encoded(0.5)] * 3, 1)


def test_blur_leaves_the_run_as_it_would_be():
    source = """app.window{ clear = false } sparks = gfx.new_particles{ rate = 100 } steps = 0
        function update(dt)
          steps = steps + 1 sparks:update(dt)
          print(steps, app.frame, dt, math.random(), sparks:count(), io.open("note.txt"):read("a"), gfx.get_pixel(1, 1))
          io.open("log.txt", "a"):write(steps):close()
        end
        function draw() gfx.color(1, 0.1) gfx.rect(0, 0, 9, 9) end"""
    write(".", {"note.txt": "hello"})
    plain, blurred = (export("a.mp4", "--frames", "0:4", *options, source=source).stdout
                      for options in ((), ("--motion-blur", 3)))
    assert plain == blurred and plain.count("hello") == 4 and Path("log.txt").read_text() == "12341234"


def test_an_error_in_a_moment_fails_the_export():
    done = export("a.png", "--motion-blur", 4, source="function draw() assert(app.time == 0, 'oops') end", status=1)
    assert done.stderr.count("main.lua:1: error: oops") == 1 and not Path("a.png").exists()


def test_a_transparent_blur_keeps_its_colour():
    export("a.png", "--motion-blur", 4, "--transparent", "--scale", 2,
           source=BY_TIME.replace("gfx.r", "gfx.color(1, 0.5, 0) gfx.r"))
    assert near(pixels("a.png")[20, 4], (255, 128, 0, 64)) and near(pixels("a.png")[20, 28], (255, 128, 0, 255))


@pytest.mark.parametrize("options, frames", [((), range(6)), (("--frames", "3:9"), range(3, 9)),
                                             (("--seconds", 0.2), range(0, 12, 2)),
                                             (("--frames", "1:5"), [1, 2, 3, 4])])
def test_a_sheet_has_its_frames_row_by_row(options, frames):
    export("sheet.png", "--sheet", "3x2", *options)
    cells = pixels("sheet.png").reshape(2, 48, 3, 64, 4).swapaxes(1, 2).reshape(6, 48, 64, 4)
    assert frame_numbers(cells[:len(frames)]) == list(frames) and not cells[len(frames):].any()
    assert near(cells[3, 4, 4], GOLD)


def test_a_sheet_bleeds_colour_into_clear_pixels():
    export("sheet.png", "--sheet", "2x1", "--transparent", "--scale", 2, source=DISC)
    sheet = pixels("sheet.png")
    assert sheet.shape == (96, 256, 4) and abs(sheet[..., :3] - (255, 128, 0)).max() <= 2
    assert (sheet[..., 3] > 0).sum() == 2 * 32 * 32


@pytest.mark.parametrize("name, options, message", [
    ("a.mp4", ("--sheet", "2x2"), "--sheet makes one picture"), ("-", ("--sheet", "2x2"), "--sheet makes one picture"),
    ("a%d.png", ("--sheet", "2x2"), "--sheet makes one picture"), ("a.png", ("--sheet", "2x0"), "COLUMNSxROWS"),
    ("a.png", ("--sheet", "2x2", "--frame", 5), "give --frames 5:9"),
    ("a.png", ("--shutter", 1), "needs --motion-blur")])
def test_what_does_not_compose_says_why(name, options, message):
    assert message in export(name, *options, status=2).stderr


def test_a_huge_sheet_is_refused_at_its_first_frame():
    assert "past the limit" in export("a.png", "--sheet", "256x256", size="256x256", status=1).stderr


def test_prores_keeps_colour_and_alpha():
    export("a.mov", "--frames", "0:3", "--transparent", source=DISC, size="63x47")
    stream, frames = probe("a.mov"), decode("a.mov")
    assert (stream["codec_name"], stream["codec_tag_string"], len(frames)) == ("prores", "ap4h", 3)
    assert near(frames[2, 16, 16], (255, 128, 0, 128), 3) and frames[2, 40, 40, 3] == 0
    export("b.mov", "--frames", "0:2")
    assert near(decode("b.mov")[1, 30, 10], (*BLUE, 255))


def test_raw_frames_are_those_of_the_pictures():
    frames, log = raw("--frames", "2:5", source=SCENE + "print('one') io.write('two') os.execute('echo three')")
    export("a.png", "--frame", 4)
    assert frame_numbers(frames) == [2, 3, 4] and (frames[2] == pixels("a.png")).all()
    assert all(word in log for word in ("one", "two", "three"))
    frames, _ = raw("--transparent", "--motion-blur", "2", "--frame", "0", source=DISC)
    assert near(frames[0, 16, 16], (255, 128, 0, 128)) and len(frames) == 1


def test_a_reader_that_leaves_ends_the_export():
    write(".", {"main.lua": SCENE})
    with subprocess.Popen([LUSTER, "render", "main.lua", "-o", "-", "--seconds", "9999"], env=environment(),
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(9)
        process.stdout.close()
        assert process.wait(PATIENCE) == 1 and b"cannot write frames to standard output" in process.stderr.read()


def test_a_take_plays_into_every_export(live):
    session = live("function draw() gfx.rect(input.mouse(), 0, 4, 48) end", "--fps", 60)
    for x in (0, 10, 20, 30):
        session.command(f"mouse {x} 0")
        session.step()
    session.command("save-take a.take")
    run("render", "main.lua", "--take", "a.take", "--sheet", "1x2", "--motion-blur", 2, "-o", "a.png")
    assert [row.argmax() for row in pixels("a.png")[::48, :, 0]] == [0, 20]
    frames, _ = raw("--take", "a.take", source=Path("main.lua").read_text())
    assert list(frames[:, 0, :, 0].argmax(1)) == [0, 10, 20, 30]


def test_exr_holds_light_and_premultiplied_alpha():
    export("a.exr", "--transparent", source="""function draw()
        gfx.color(4, 0.5, -1) gfx.rect(0, 0, 8, 40) gfx.color(1, 0.5, 0, 0.25) gfx.rect(8, 0, 8, 8) end""")
    picture = exr_planes("a.exr", (48, 64))
    assert [list(picture[at]) for at in ((35, 2), (2, 10), (45, 2))] == [[4, 0.5, -1, 1], [0.25, 0.125, 0, 0.25],
                                                                         [0] * 4]
    assert export("b.png", source="print(gfx.load_texture('a.exr'):get_pixel(10, 2))").stdout.split() == [
        "1.0", "0.5", "0.0", "0.25"]
    export("sheet.exr", "--sheet", "2x1", "--motion-blur", 4, source=BY_TIME.replace("gfx.r", "gfx.color(8) gfx.r"))
    assert list(exr_planes("sheet.exr", (48, 128))[9, [2, 14, 64 + 38], 0]) == [2, 8, 4]


def make_exr(name, compression, depth="float", pixel_format="gbrpf32le"):
    """Returns 40 by 30 pixels of red, green and blue, all of which a half float holds exactly."""
    planes = (np.arange(3 * 30 * 40).reshape(3, 30, 40) % 509 / 64).astype("<f4")
    planes = planes[:1] if pixel_format == "grayf32le" else planes
    Path("planes").write_bytes(planes.tobytes())
    is_tiled = compression.isupper()
    output_of("ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", pixel_format, "-s", "40x30", "-i", "planes",
              "-compression", "none" if is_tiled else compression, "-format", depth, "flat.exr" if is_tiled else name)
    if is_tiled:
        output_of("exrmaketiled", "-m", "-t", "16", "16", "-z", compression.lower(), "flat.exr", name)
    return np.moveaxis(planes[[2, 0, 1] if len(planes) == 3 else [0, 0, 0]], 0, -1)


@pytest.mark.parametrize("how", [("none", "half"), ("rle",), ("zip1", "half"), ("zip16",), ("PIZ", "half"), ("PIZ",),
                                 ("PXR24", "half"), ("zip16", "half", "grayf32le")])
def test_exr_is_read_exactly(how):
    wanted = make_exr("a.exr", *how)
    printed = export("a.png", source="""local picture = gfx.load_texture("a.exr")
        for y = 0, 29 do for x = 0, 39 do print(picture:get_pixel(x, y)) end end""").stdout
    found = np.array(printed.split(), float).reshape(30, 40, 4)
    assert (found[..., :3] == wanted).all() and (found[..., 3] == 1).all()


@pytest.mark.parametrize("compression", ["zip16", "PIZ"])
def test_a_damaged_exr_is_an_error_and_never_a_crash(compression):
    make_exr("a.exr", compression, "half")
    whole, chance = Path("a.exr").read_bytes(), random.Random(1)
    for i in range(300):
        damaged = bytearray(whole)
        for reach in (600, len(whole)):
            damaged[chance.randrange(reach)] = chance.randrange(256)
        Path(f"{i}.exr").write_bytes(whole[:chance.randrange(4, len(whole) // 2)] if i < 50 else damaged)
    results = export("a.png", source="""for i = 0, 299 do
        print(select(2, pcall(gfx.load_texture, i .. ".exr"))) collectgarbage() end""").stdout.splitlines()
    assert len(results) == 300 and all("only partly saved" in line for line in results[:50])
