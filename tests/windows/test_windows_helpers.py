"""Models, video, sound, OSC and fonts, which need other programs or the system."""

import shutil
import socket
import struct
import subprocess

import numpy as np
import pytest

from desktop import wait_for
from harness import PATIENCE, environment, files_in, near, open_picture, run, write
from media import RATE, pitch, sine, sound_of, wav
from model_files import Gltf, binary_stl, ply, text_fbx, three_ds
from servers import free_udp_port
from videos import BLUE, GOLD, SCENE, decode, frame_numbers, probe
from windows_port import home, on_drive, unpacked

pytestmark = pytest.mark.usefixtures("in_own_folder")

MEASURE = """local model = gfx.load_model("%s")
local least, most = model:bounds()
print(("%%d %%.2f %%.2f"):format(model:triangle_count(), most.x - least.x, (most - least):length()))"""


def render(main, *options, **how):
    write(".", {"main.lua": main})
    return run("render", "main.lua", "--size", "64x48", "-o", "out.png", *options, **how)


def made_by(tool, *words):
    subprocess.run([tool, *words], check=True, capture_output=True)
    with open(words[words.index("-o") + 1], "rb") as file:
        return file.read()


def with_draco():
    write(".", {"a.obj": "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3\nf 1 3 4\n"})
    model = Gltf()
    for accessor in model.document["accessors"]:
        del accessor["bufferView"]
    del model.primitive["attributes"]["TEXCOORD_0"]
    view = model.view(made_by("draco_encoder", "-i", "a.obj", "-o", "a.drc"))
    model.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    return model.binary()


def with_meshopt():
    write(".", {"plain.glb": Gltf().binary()})
    return made_by("gltfpack", "-i", "plain.glb", "-o", "packed.glb", "-cc")


SQUARES = {"plain.gltf": lambda: Gltf().text("形.bin"), "draco.glb": with_draco, "meshopt.glb": with_meshopt,
           "a.fbx": text_fbx, "a.ply": ply, "a.stl": binary_stl, "a.3ds": three_ds}


@pytest.mark.parametrize("name", SQUARES)
def test_each_format_gives_the_square(name):
    write("模型", {f"é {name}": SQUARES[name](), "形.bin": Gltf().buffer})
    assert render(MEASURE % f"模型\\\\é {name}").stdout == "2 2.00 2.83\n"


@pytest.mark.parametrize("fault, message", [("crash", "luster-import crashed (code 0xC0000005)"),
                                            ("hoard", "luster-import needed more memory than its limit")])
def test_a_faulty_importer_gives_an_ordinary_error(tmp_path, programs, fault, message):
    shutil.copy(unpacked() / "luster.exe", tmp_path)
    shutil.copy(programs / "faulty.exe", tmp_path / "luster-import.exe")
    write(tmp_path, {"a.stl": binary_stl()})
    done = subprocess.run([home() / "wine", tmp_path / "luster.exe", "render", "a.stl", "-o", "a.png"], text=True,
                          env=environment(FAULT=fault), capture_output=True, timeout=PATIENCE)
    assert done.returncode == 1 and message in done.stderr


# The tests' ffmpeg.exe has no libx264, so this also goes through each probe of an encoder.
def test_a_video_with_sound_is_exported_and_read_back(tmp_path):
    write(".", {"main.lua": "app.load_sound('гул.wav'):play()" + SCENE, "гул.wav": wav(sine(440, 2))})
    clip = tmp_path / "фильм 1.mp4"
    done = run("render", "main.lua", "--size", "64x48", "--fps", 10, "--frames", "0:10", "-o", on_drive(clip))
    frames = decode(clip)
    assert "MPEG-4 Part 2" in done.stderr and frame_numbers(frames) == list(range(10))
    assert near(frames[0][8, 8], GOLD, 6) and near(frames[0][40, 8], BLUE, 6)
    assert abs(pitch(sound_of(clip)[RATE // 4:RATE // 2, 0]) - 440) <= 10
    assert files_in(tmp_path) == {"main.lua", "гул.wav", clip.name}
    render(f"local clip = gfx.load_video([[{on_drive(clip)}]]) function draw() gfx.image(clip, 0, 0) end",
           "--fps", 10, "--frame", 7)
    assert frame_numbers([np.asarray(open_picture("out.png"))]) == [7]


def test_frames_larger_than_a_pipe_arrive_whole():
    write(".", {"main.lua": SCENE})
    run("render", "main.lua", "--size", "1280x720", "--samples", 1, "--frames", "0:4", "-o", "a.mp4")
    assert probe("a.mp4")["width"] == 1280 and frame_numbers(decode("a.mp4")) == [0, 1, 2, 3]


def test_with_no_ffmpeg_it_says_what_to_install(tmp_path):
    write(".", {"main.lua": SCENE})
    done = run("render", "main.lua", "--size", "64x48", "-o", "a.mp4", env=environment(WINEPATH=""), status=1)
    assert "need ffmpeg installed and on the PATH" in done.stderr and files_in(tmp_path) == {"main.lua"}


def test_the_speaker_plays_what_the_sketch_does(live, tmp_path):
    """SDL's disk driver writes what a device would be given."""
    heard = tmp_path / "heard.raw"
    session = live({"main.lua": "app.load_sound('a.wav'):play{ loop = true }", "a.wav": wav(sine(660, 1))},
                   env=environment(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=on_drive(heard)))
    session.command("resume")

    def has_the_tone():
        data = heard.read_bytes() if heard.exists() else b""
        samples = np.frombuffer(data[:len(data) // 8 * 8], "<f4")[::2][-RATE // 10:]
        return len(samples) and abs(samples).max() > 0.4 and abs(pitch(samples) - 660) <= 15

    wait_for(has_the_tone, lambda: session.log)


def test_osc_arrives_and_a_malformed_packet_is_dropped(live):
    port = free_udp_port()
    session = live("function draw() got = table.concat({ input.osc('/a') }, ' ') end", "--osc", port)
    session.step()
    subprocess.run(["oscsend", "127.0.0.1", str(port), "/a", "ihfds", "-7", str(1 << 40), "0.5", "0.25", "é"],
                   check=True)
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.sendto(b"/a\0\0,ii\0" + struct.pack(">i", 1), ("127.0.0.1", port))
    session.step(3)
    assert session.eval("got") == f"-7 {1 << 40} 0.5 0.25 é"


def test_with_no_midi_port_or_camera_the_sketch_runs_on(live):
    session = live("camera = input.camera('no such name') function update() knob = input.midi(1) end")
    session.step(2)
    assert "there is no camera called 'no such name'" in session.log and session.errors() == []
    told = subprocess.run([home() / "wine", unpacked() / "luster-devices.exe", "midi"], stdin=subprocess.DEVNULL,
                          env=environment(), capture_output=True, timeout=PATIENCE).stdout
    assert told[0] == 0xF4 and len(told) == 3


def test_a_character_that_the_built_in_font_lacks_comes_from_an_installed_one():
    """An ideograph of one stroke is a bar, where a missing glyph would be a tall box."""
    render("function draw() gfx.clear(0, 0, 0) gfx.text('一', 4, 4, 36) end")
    left, top, right, bottom = open_picture("out.png").convert("L").getbbox()
    assert right - left > 25 and bottom - top < 8
