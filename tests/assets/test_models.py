"""3DS, glTF, GLB, PLY and STL, which are read by a child process, and the reloading of big models."""

import math
import re
import shutil
import struct
import subprocess
import time

import pytest

from harness import LUSTER, PATIENCE, environment, near, open_picture, render, run, write
from model_files import QUARTERS, SQUARE, Gltf, binary_stl, data_uri, pack, ply, quarters_png, text_stl, three_ds

PAINT, BLACK, WHITE = (204, 102, 51), (0, 0, 0), (255, 255, 255)
LINEAR_PAINT = (0.6038, 0.1329, 0.0331)
# Under the sketch's camera the square fills the top right quarter of an 8 by 8 picture.
CORNER_PIXELS = [(4, 0), (7, 0), (4, 3), (7, 3)]
SKETCH = """
    model = gfx.load_model("%s")
    function facts()
      local least, most = model:bounds()
      return string.format("%%d: %%g %%g to %%g %%g", model:triangle_count(), least.x, least.y, most.x, most.y)
    end
    function draw()
      gfx.ortho(-2, 2, -2, 2)
      gfx.cull("back")
      gfx.light(false)
      %s
      gfx.draw(model)
    end"""


def show(folder, files, setup="", status=0):
    """Draws the first of the files. Returns the picture and what was said."""
    write(folder, {**files, "main.lua": SKETCH % (next(iter(files)), setup)})
    done = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder, status=status)
    return None if status else open_picture(folder / "out.png"), done.stderr


def assert_corners(picture, colors):
    pixels = [picture.getpixel(place) for place in CORNER_PIXELS]
    assert all(map(near, pixels, colors)), pixels


def painted():
    return Gltf().paint({"baseColorFactor": [*LINEAR_PAINT, 1]})


def vertex_colored():
    model = Gltf()
    colors = model.add("VEC4", pack("4H", [[round(65535 * c) for c in (*LINEAR_PAINT, 1)]] * 4), 4, 5123,
                       normalized=True)
    model.primitive["attributes"]["COLOR_0"] = colors
    return model


def embedding(alpha=255, **options):
    model = Gltf()
    return model.texture({"bufferView": model.view(quarters_png(alpha)), "mimeType": "image/png"}, **options)


def with_a_camera(file, data):
    """A PLY file whose first element is one that no model needs."""
    return (file.replace(b"element vertex", b"element camera 1\nproperty uchar zoom\nelement vertex")
            .replace(b"end_header\n", b"end_header\n" + data))


BOM = b"\xef\xbb\xbf"
SQUARES = {
    "square.gltf": (painted().text(), PAINT),
    "square.glb": (painted().binary(), PAINT),
    "text.ply": (ply(), PAINT),
    "little.ply": (ply(encoding="binary_little_endian"), PAINT),
    "big.ply": (ply(encoding="binary_big_endian"), PAINT),
    "text.stl": (text_stl(), WHITE),
    "binary.stl": (binary_stl(), WHITE),
    "square.3ds": (three_ds(), PAINT),
}
VARIANTS = {
    "vertex colours.glb": (vertex_colored().binary(), PAINT),
    "café 100%20/MARKED é%20.GLTF": (BOM + painted().text(), PAINT),
    "windows.PLY": (BOM + ply().replace(b"\n", b"\r\n\r\n").rstrip(), PAINT),
    "starts with a line feed.ply": (ply([struct.unpack("<3f", b"\n" + bytes(11)), *SQUARE[1:]],
                                        encoding="binary_little_endian"), PAINT),
    "starts with a return.ply": (ply([struct.unpack("<3f", b"\r\n" + bytes(10)), *SQUARE[1:]],
                                     encoding="binary_little_endian"), PAINT),
    "camera first.ply": (with_a_camera(ply(), b"7\n"), PAINT),
    "binary camera first.ply": (with_a_camera(ply(encoding="binary_big_endian"), b"\n"), PAINT),
    "unfilled list.ply": (ply().replace(b"blue\n", b"blue\nproperty list uchar int vertex_indices\n"), PAINT),
    "windows.STL": (BOM + text_stl().upper().replace(b"\n", b"\r\n").rstrip(), WHITE),
    "padded.stl": (binary_stl() + bytes(2), WHITE),
}


@pytest.mark.parametrize("name", [*SQUARES, *VARIANTS])
def test_a_square_has_its_place_and_colour(tmp_path, name):
    contents, color = {**SQUARES, **VARIANTS}[name]
    picture, said = show(tmp_path, {name: contents})
    assert_corners(picture, [color] * 4)
    assert near(picture.getpixel((3, 3)), BLACK) and near(picture.getpixel((4, 4)), BLACK)
    assert "warning" not in said


TEXTURED = {
    "embedded": {"m.glb": embedding().binary()},
    "embedded, with unused alpha": {"m.glb": embedding(alpha=40).binary()},
    "data URI": {"m.gltf": Gltf().texture({"uri": data_uri("image/png", quarters_png())}).text()},
    "escaped": {"art/m.gltf": Gltf().texture({"uri": "maps/four%20colours.png"}).text("the%20shape.bin"),
                "art/maps/four colours.png": quarters_png(), "art/the shape.bin": Gltf().buffer},
    "from Windows": {"m.gltf": Gltf().texture({"uri": "C:\\Work\\Maps\\Four Colours.PNG"}).text("Data\\Shape.BIN"),
                     "maps/four colours.png": quarters_png(), "data/shape.bin": Gltf().buffer},
    "3DS": {"m.3ds": three_ds("FOUR.PNG"), "four.png": quarters_png()},
    "PLY": {"m.ply": "ply\nformat ascii 1.0\ncomment TextureFile four colours.png\nelement vertex 4\n" +
            "".join(f"property float {name}\n" for name in "xyzst") +
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
            "0 0 0 0 0\n2 0 0 1 0\n2 2 0 1 1\n0 2 0 0 1\n4 0 1 2 3\n", "four colours.png": quarters_png()},
}


@pytest.mark.parametrize("case", TEXTURED)
def test_a_texture_is_found_and_upright(tmp_path, case):
    assert_corners(show(tmp_path, TEXTURED[case])[0], QUARTERS)


def test_alpha_counts_where_the_material_blends(tmp_path):
    picture, _ = show(tmp_path, {"m.glb": embedding(alpha=85, alphaMode="BLEND").binary()})
    assert_corners(picture, [[channel / 3 for channel in color] for color in QUARTERS])


@pytest.mark.parametrize("transform, sampler, order", [
    ({"offset": [0.5, 0]}, {}, [1, 0, 3, 2]),
    ({"offset": [0.5, 0]}, {"wrapS": 33071, "wrapT": 33071}, [1, 1, 3, 3]),
    ({"offset": [0, 0.5], "scale": [1, 0.5]}, {"magFilter": 9728}, [2, 3, 2, 3]),
    ({"offset": [0, 1], "rotation": math.pi / 2}, {}, [2, 0, 3, 1]),
])
def test_a_texture_is_placed_and_sampled_as_the_file_says(tmp_path, transform, sampler, order):
    model = embedding(use={"extensions": {"KHR_texture_transform": transform}}, sampler=sampler)
    model.document["extensionsUsed"] = ["KHR_texture_transform"]
    assert_corners(show(tmp_path, {"m.glb": model.binary()})[0], [QUARTERS[i] for i in order])


def test_nodes_place_turn_and_mirror_their_meshes(tmp_path):
    model = embedding()
    model.document["scenes"] = [{"nodes": [0, 2]}]
    model.document["nodes"] = [{"rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)], "children": [1]},
                               {"translation": [-2, 0, 0], "mesh": 0}, {"scale": [1, -1, 1], "mesh": 0}]
    picture, _ = show(tmp_path, {"m.glb": model.binary()})
    turned, mirrored = [(0, 7), (0, 4), (3, 7), (3, 4)], [(4, 7), (7, 7), (4, 4), (7, 4)]
    assert all(map(near, map(picture.getpixel, turned + mirrored), QUARTERS * 2))
    assert_corners(picture, [BLACK] * 4)


def test_normals_turn_with_their_node(tmp_path):
    model = Gltf()
    model.primitive["attributes"]["NORMAL"] = model.add("VEC3", pack("3f", [(0.6, 0, 0.8)] * 4), 4)
    model.document["nodes"][0]["scale"] = [1, 1, 16 / 9]
    shader = "varying vec3 v_normal; void main() { gl_FragColor = vec4(v_normal, 1.0); }"
    picture, _ = show(tmp_path, {"m.glb": model.binary(), "n.frag": shader}, 'gfx.shader(gfx.load_shader("n.frag"))')
    assert_corners(picture, [(204, 0, 153)] * 4)


def test_glass_is_drawn_after_what_lies_behind_it(tmp_path):
    model = Gltf().paint({"baseColorFactor": [0, 0, 0.6038, 0.5]}, alphaMode="BLEND")
    model.document["materials"] += painted().document["materials"]
    model.document["meshes"].append({"primitives": [{**model.primitive, "material": 1}]})
    model.document.update(scenes=[{"nodes": [0, 1]}], nodes=[{"mesh": 0, "translation": [0, 0, 0.5]}, {"mesh": 1}])
    assert_corners(show(tmp_path, {"m.glb": model.binary()}, 'gfx.depth("less")')[0], [(102, 51, 128)] * 4)


def test_a_concave_face_keeps_its_notch(tmp_path):
    outline = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
    picture, _ = show(tmp_path, {"m.ply": ply(outline, [range(6)])})
    assert_corners(picture, [PAINT, BLACK, PAINT, PAINT])
    assert near(picture.getpixel((6, 1)), BLACK)


def test_a_point_cloud_is_drawn_as_points(tmp_path):
    points = [(0.25, 1.75, 0), (math.nan, 0, 0), (1.75, 0.25, 0)]
    picture, _ = show(tmp_path, {"m.ply": ply(points, [], "binary_little_endian")})
    assert_corners(picture, [PAINT, BLACK, BLACK, PAINT])


@pytest.mark.parametrize("image, warning", [
    ({"uri": "gone.png"}, "cannot find the texture 'gone.png'"),
    ({"uri": data_uri("image/png", quarters_png()[:60])}, "embedded image 1: this PNG file is cut short"),
])
def test_a_faulty_texture_is_a_warning(tmp_path, image, warning):
    picture, said = show(tmp_path, {"m.gltf": Gltf().texture(image).text()})
    assert f"m.gltf: warning: {warning}" in said
    assert_corners(picture, [WHITE] * 4)


def altered(**changes):
    model = Gltf()
    model.document.update(changes)
    return model.text()


def enormous():
    """A small file that stands for 28 million triangles."""
    model = Gltf()
    model.primitive["indices"] = model.add("SCALAR", pack("3B", [(0, 1, 2)] * 14000), 42000, 5121)
    model.document.update(nodes=[{"mesh": 0}] * 2000, scenes=[{"nodes": list(range(2000))}])
    return model.binary()


@pytest.mark.parametrize("name, contents, cause", [
    ("m.gltf", Gltf().text("gone.bin"), "cannot find 'gone.bin'"),
    ("m.gltf", altered(extensionsRequired=["KHR_texture_basisu"]), "requires the extension KHR_texture_basisu"),
    ("m.gltf", altered(nodes=[{}]), "nothing to draw"),
    ("m.gltf", altered(nodes=[{"mesh": 0, "children": [0]}]), "damaged"),
    ("m.glb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ("m.glb", enormous(), "luster-import (needed more memory|took longer) than its limit"),
    ("m.ply", ply(faces=[(0, 1, 9)]), "a face uses vertex 9, but its mesh has 4"),
    ("m.ply", ply().replace(b"element face", b"element tristrips"), "triangle strips is not supported"),
    ("m.stl", binary_stl([(math.inf, 0, 0), *SQUARE[1:]]), "not a finite number"),
    ("m.3ds", text_stl(), "not a 3DS file"),
    ("m.fbx", b"Kaydara", "cut short"),
    ("m.gltf", altered(asset={"version": "1.0"}), "export it as glTF 2.0"),
    ("m.blend", b"BLENDER", "'.blend' models are not supported"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_faulty_model_is_refused_with_its_cause(tmp_path, name, contents, cause):
    assert re.search(f"{name}.*{cause}", show(tmp_path, {name: contents}, status=1)[1])


@pytest.mark.parametrize("name", [*SQUARES, "shape.bin"])
def test_a_half_saved_file_is_an_error_or_the_whole_model(live, name):
    whole = Gltf().buffer if name == "shape.bin" else SQUARES[name][0]
    model = "m.gltf" if name == "shape.bin" else name
    session = live({"main.lua": SKETCH % (model, ""), "m.gltf": Gltf().text("shape.bin"), name: whole})
    session.step()
    refusals = 0
    lengths = sorted({*range(1, len(whole), len(whole) // 24), *range(len(whole) - 10, len(whole))})
    for length in lengths:
        session.save(name, whole[:length])
        session.step(2)
        assert session.eval("facts()") == "2: 0 0 to 2 2"
        refusals += len(session.errors())
    assert refusals >= len(lengths) - 10
    assert "luster-import" not in session.log, "only a crash or a hang is told by that name"
    session.save(name, whole)
    session.step(2)
    assert session.errors() == []


def test_side_files_are_watched_even_while_missing(live):
    session = live({"main.lua": SKETCH % ("m.gltf", ""), "m.gltf": Gltf().texture({"uri": "map.png"}).text("m.bin")})
    session.step()
    assert "cannot find 'm.bin'" in session.errors()[0]["message"]
    session.save("m.bin", Gltf().buffer)
    session.step()
    assert session.eval("facts()") == "2: 0 0 to 2 2"
    session.save("m.bin", Gltf().buffer.replace(struct.pack("f", 2), struct.pack("f", 3)))
    session.save("map.png", quarters_png())
    session.step()
    assert session.eval("facts()") == "2: 0 0 to 3 3"
    assert near(session.picture().getpixel((41, 17)), QUARTERS[2])


def test_the_viewer_frames_and_lights_a_model(tmp_path):
    write(tmp_path, {"far.ply": ply([(1000 + x * 50, y * 50, z) for x, y, z in SQUARE])})
    picture = render(tmp_path / "far.ply", "--size", "64x64")
    red, green, blue, _ = picture.getpixel((32, 32))
    assert 80 < red < 204 and near((green, blue), (red / 2, red / 4))
    edges = [picture.getpixel(place) for i in range(64) for place in ((i, 0), (i, 63), (0, i), (63, i))]
    assert len(set(edges)) == 1


def big(name, width):
    """120,000 triangles."""
    points = [(x * width / 2, y, z) for x, y, z in SQUARE]
    if name.endswith(".stl"):
        return binary_stl(points, [(0, 1, 2)] + [(0, 0, 0)] * 119999)
    return "".join("v %g %g %g\n" % point for point in points) + "f 1 2 3\n" + "f 1 1 1\n" * 119999


def step_until(session, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, session.log
        session.step()


@pytest.mark.parametrize("name", ["big.obj", "big.stl"])
def test_a_big_model_reloads_behind_the_old_one(live, name):
    session = live({"main.lua": SKETCH % (name, ""), name: big(name, 2)})
    assert session.eval("facts()") == "120000: 0 0 to 2 2"
    session.save(name, big(name, 3))
    session.step()
    assert session.eval("facts()") == "120000: 0 0 to 2 2"
    session.save(name, big(name, 4))
    step_until(session, lambda: session.eval("facts()") == "120000: 0 0 to 4 2")
    session.save(name, big(name, 5)[:-4])
    step_until(session, session.errors)
    assert session.eval("facts()") == "120000: 0 0 to 4 2"


@pytest.mark.parametrize("name", ["big.obj", "big.stl"])
@pytest.mark.parametrize("command", ["restart", "eval model:release()", "quit"])
def test_a_reload_can_be_abandoned(live, name, command):
    session = live({"main.lua": SKETCH % (name, ""), name: big(name, 2)})
    session.step()
    session.save(name, big(name, 3))
    session.step()
    session.command(command)
    if command == "restart":
        assert session.eval("facts()") == "120000: 0 0 to 3 2"
    session.close()
    assert "error" not in session.log


def answer(header=(3, 3, 3, 0), number=1.0, index=2, part=(0, 3, 0, 0), image=0, parent=2 ** 32 - 1):
    """A triangle, with one part, one material and one node."""
    lists = [struct.pack("4I", *part), struct.pack("4f5I", 1, 1, 1, 1, image, 0, 0, 0, 0) + bytes(308),
             struct.pack("2I", parent, 0) + bytes(64), bytes(40), *[b""] * 6]
    return (struct.pack("2I4I18f3I", 4, 0, *header, *[number] * 18, 0, 1, index) +
            b"".join(struct.pack("Q", len(each)) + each for each in lists))


@pytest.mark.parametrize("reply, ending, cause", [
    (answer(), "exit 0", None),
    (answer(), "echo trouble >&2; exit 3", "failed with status 3: trouble"),
    (answer()[:-9], "kill -SEGV $$", "was ended by a signal"),
    (answer()[:-9], "exit 0", "left before its work was done"),
    (struct.pack("2I", 9, 0), "exit 0", "sent an unknown message"),
    (struct.pack("2I", 2, 1 << 20), "exit 0", "sent an overlong message"),
    (answer(header=(1 << 31, 3 << 30, 3, 0)), "exit 0", "sent impossible counts"),
    (answer(number=math.nan), "exit 0", "sent a number that is not finite"),
    (answer(index=3), "exit 0", "sent an index that is out of range"),
    (answer(part=(0, 6, 0, 0)), "exit 0", "sent a faulty part"),
    (answer(part=(0, 3, 1, 0)), "exit 0", "sent a faulty part"),
    (answer(part=(0, 2, 0, 1)), "exit 0", "sent parts that leave"),
    (answer(image=1), "exit 0", "sent a faulty material"),
    (answer(parent=0), "exit 0", "sent a faulty rig"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_importer_is_not_trusted(tmp_path, reply, ending, cause):
    shutil.copy(LUSTER, tmp_path)
    write(tmp_path, {"m.stl": "x", "reply": reply,
                     "luster-import": f"#!/bin/sh\nulimit -c 0\nhead -c 9 > request\ncat reply\n{ending}\n"})
    (tmp_path / "luster-import").chmod(0o755)
    done = subprocess.run(["./luster", "render", "m.stl", "--size", "8x8", "-o", "out.png"], cwd=tmp_path, text=True,
                          env=environment(), capture_output=True, timeout=PATIENCE)
    assert done.returncode == (1 if cause else 0), done.stderr
    assert not cause or f"m.stl: error: cannot import it: luster-import {cause}" in done.stderr


def test_luster_itself_does_not_load_assimp():
    libraries = subprocess.run(["ldd", LUSTER], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in libraries and "assimp" not in libraries and "tinygltf" not in libraries


def test_attributes_are_read_back(live):
    session = live({"main.lua": "model = gfx.load_model('a.obj')", "a.obj": "v 1 2 3\nv 4 5 6\nv 7 8 0\nf 3 1 2\n"})
    positions, indices = ([float(word) for word in session.eval(f"table.concat(model:get('{name}'), ' ')").split()]
                          for name in ("a_position", "indices"))
    assert [positions[3 * int(index) - 3:3 * int(index)] for index in indices] == [[7, 8, 0], [1, 2, 3], [4, 5, 6]]
    assert "a_position" in session.send("eval model:get('position')")["error"]
