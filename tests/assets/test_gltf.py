"""glTF 2.0 and its extensions, with every value worked out from the specification; and FBX."""

import io
import json
import math
import random
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import near, open_picture, run, write
from model_files import QUARTERS, SQUARE, Gltf, animate, data_uri, floats, pack, quarters_png, srgb, text_fbx

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
HALF = math.sqrt(0.5)
# The picture shows -4 to 4 each way, at ten pixels a unit, and the square runs from 0 to 2.
SKETCH = """model = gfx.load_model("%s")
    function draw() gfx.ortho(-4, 4, -4, 4, -9, 9) gfx.depth("less") gfx.light(false) %s gfx.draw(model) end"""


def show(folder, model, setup="", status=0, name="m.glb", **files):
    write(folder, {name: model.binary() if isinstance(model, Gltf) else model, "main.lua": SKETCH % (name, setup),
                   **files})
    done = run("render", "main.lua", "--size", "80x80", "--samples", 1, "-o", "out.png", cwd=folder, status=status)
    return done.stderr if status else (np.asarray(open_picture(folder / "out.png"), int)[..., :3], done.stderr)


def drawn(folder, model, setup="", **files):
    picture, said = show(folder, model, setup, **files)
    assert said == ""
    return picture


def at(picture, x, y):
    return picture[int(40 - 10 * y), int(40 + 10 * x)]


def extent(picture):
    """The left, bottom, right and top of what is lit."""
    rows, columns = np.nonzero(picture.max(2))
    return pytest.approx((columns.min() / 10 - 4, 3.9 - rows.max() / 10, columns.max() / 10 - 3.9, 4 - rows.min() / 10),
                         abs=0.051)


def png(*texels):
    stream = io.BytesIO()
    Image.fromarray(np.array([texels], np.uint8)).save(stream, "PNG")
    return {"uri": data_uri("image/png", stream.getvalue())}


@pytest.mark.parametrize("material, expected", [
    ({}, 255), ({"alphaMode": "BLEND"}, 0.5 * 0.6 * 255), ({"alphaMode": "MASK"}, 0),
    ({"alphaMode": "MASK", "alphaCutoff": 0.29}, 255)])
def test_alpha_modes(tmp_path, material, expected):
    model = Gltf().texture(png((255, 255, 255, 153)), **material)
    model.document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 1, 0.5]
    assert near(at(drawn(tmp_path, model), 1, 1), [expected] * 3)


def test_colours_are_multiplied_filtered_and_blended_in_linear_light(tmp_path):
    model = Gltf().texture(png((0, 255, 255), (255, 255, 255)), {"wrapS": 33071})
    model.document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 0.2159, 1]
    model.primitive["attributes"]["COLOR_0"] = floats(model, "VEC3", [(1, y / 2, 1) for _, y, _ in SQUARE])
    assert near(at(drawn(tmp_path, model), 1.05, 0.55), (srgb(0.55), srgb(0.275), 128))


def test_emission_has_its_map_and_strength(tmp_path):
    model = Gltf().texture(png((128, 255, 255)), emissiveFactor=[0.5, 0.1, 0], emissiveTexture={"index": 0},
                           extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}})
    model.document["materials"][0]["pbrMetallicRoughness"] = {"baseColorFactor": [0, 0, 0, 1]}
    assert near(at(drawn(tmp_path, model), 1, 1), (128, srgb(0.2), 0))


@pytest.mark.parametrize("material, setup, shows", [
    ({}, "gfx.rotate(math.pi, 1, 1, 0)", False), ({"doubleSided": True}, "gfx.rotate(math.pi, 1, 1, 0)", True),
    ({}, "gfx.translate(2, 0, 0) gfx.scale(-1, 1, 1)", True),
    ({}, "gfx.rotate(math.pi, 1, 1, 0) gfx.cull('front')", True)])
def test_only_a_double_sided_back_is_drawn(tmp_path, material, setup, shows):
    assert near(at(drawn(tmp_path, Gltf().paint({}, **material), setup), 1, 1), WHITE if shows else BLACK)


@pytest.mark.parametrize("setup", ["", "gfx.shader(gfx.new_shader{ fragment = 'void main() "
                                       "{ gl_FragColor = texture(u_texture, v_uv); }' })"])
@pytest.mark.parametrize("wraps, quarter", [((10497, 33071), 2), ((33071, 10497), 1), ((33648, 33648), 3)])
def test_each_axis_has_its_own_wrapping(tmp_path, wraps, quarter, setup):
    model = Gltf().texture({"uri": data_uri("image/png", quarters_png())}, dict(zip(("wrapS", "wrapT"), wraps)),
                           {"extensions": {"KHR_texture_transform": {"offset": [1, 1]}}})
    assert near(at(drawn(tmp_path, model, setup), 0.5, 1.5), QUARTERS[quarter])


@pytest.mark.parametrize("use, quarter", [({}, 0), ({"texCoord": 1}, 3),
                                          ({"extensions": {"KHR_texture_transform": {"texCoord": 1,
                                                                                     "offset": [0.5, 0]}}}, 2)])
def test_each_map_has_its_own_coordinates(tmp_path, use, quarter):
    model = Gltf().texture({"uri": data_uri("image/png", quarters_png())}, emissiveFactor=[1, 1, 1],
                           emissiveTexture={"index": 0, **use},
                           use={"texCoord": 1,
                                "extensions": {"KHR_texture_transform": {"scale": [3, 2], "rotation": 1}}})
    model.document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 0, 0, 1]
    model.primitive["attributes"]["TEXCOORD_1"] = floats(model, "VEC2", [(0.75, 0.75)] * 4)
    assert near(at(drawn(tmp_path, model), 0.5, 1.5), QUARTERS[quarter])


def test_webp(tmp_path):
    stream = io.BytesIO()
    Image.new("RGB", (2, 2), (0, 200, 100)).save(stream, "WEBP", lossless=True)
    model = Gltf().texture({"uri": data_uri("image/webp", stream.getvalue())})
    model.document.update(textures=[{"extensions": {"EXT_texture_webp": {"source": 0}}}],
                          extensionsRequired=["EXT_texture_webp"])
    assert near(at(drawn(tmp_path, model), 1, 1), (0, 200, 100))


@pytest.mark.parametrize("mode, order, area", [(5, (0, 1, 3, 2), 400), (6, (0, 1, 2, 3), 400), (4, (0, 1, 2, 3), 200),
                                               (1, (0, 1, 2, 3), 40), (3, (0, 1, 2, 3), 60), (2, (0, 1, 2, 3), 80),
                                               (0, (0, 1, 2, 3), 4)])
def test_every_primitive_mode_beside_triangles(tmp_path, mode, order, area):
    model = Gltf()
    places = floats(model, "VEC3", [(x - 2.95, y - 2.95, 0) for x, y, _ in SQUARE])
    model.document["meshes"][0]["primitives"].append(
        {"mode": mode, "attributes": {"POSITION": places}, "indices": model.add("SCALAR", bytes(order), 4, 5121)})
    assert np.count_nonzero(drawn(tmp_path, model)[..., 0]) - 400 == pytest.approx(area, rel=0.06)


def test_sparse_and_quantized_accessors(tmp_path):
    model = Gltf()
    sparse = {"count": 2, "indices": {"bufferView": model.view(bytes((1, 2))), "componentType": 5121},
              "values": {"bufferView": model.view(pack("3h", [(32767, -32768, 0), (32767, 0, 0)]))}}
    model.primitive["attributes"]["POSITION"] = model.add("VEC3", pack("3h", [(0, -32767, 0)] * 3 + [(0, 0, 0)]), 4,
                                                          5122, normalized=True, sparse=sparse)
    model.document["nodes"][0]["scale"] = [3, 2, 1]
    assert extent(drawn(tmp_path, model)) == (0, -2, 3, 0)


def test_instances(tmp_path):
    model = Gltf()
    model.document["nodes"][0].update(translation=[0, 1, 0], extensions={"EXT_mesh_gpu_instancing": {"attributes": {
        "TRANSLATION": floats(model, "VEC3", [(1, 0, 0), (-1, -4, 0)]), "SCALE": floats(model, "VEC3",
                                                                                        [(1, 1, 1), (1, 0.5, 1)]),
        "ROTATION": floats(model, "VEC4", [(0, 0, 0, 1), (0, 0, HALF, HALF)])}}})
    picture = drawn(tmp_path, model)
    assert extent(picture) == (-2, -3, 3, 3) and np.count_nonzero(picture[..., 0]) == 600


def test_meshopt_as_gltfpack_writes_it(tmp_path):
    model = animate(Gltf(), "rotation", [0, 1], [(0, 0, 0, 1), (0, 0, math.sin(math.pi / 3), 0.5)])
    model.primitive["attributes"]["NORMAL"] = floats(model, "VEC3", [(0, 0, 1)] * 4)
    write(tmp_path, {"plain.glb": model.binary()})
    subprocess.run(["gltfpack", "-i", "plain.glb", "-o", "packed.glb", "-cc"], cwd=tmp_path, check=True)
    packed = (tmp_path / "packed.glb").read_bytes()
    assert b"QUATERNION" in packed and extent(drawn(tmp_path, packed, "model:pose(1, 0.75)")) == (-2, 0, 0, 2)


def test_draco_as_its_encoder_writes_it(tmp_path):
    write(tmp_path, {"a.obj": "v -3 0 0\nv 1 0 0\nv 1 2 0\nv -3 2 0\nf 1 2 3\nf 1 3 4\n"})
    subprocess.run(["draco_encoder", "-i", "a.obj", "-o", "a.drc"], cwd=tmp_path, check=True, capture_output=True)
    model = Gltf()
    for accessor in model.document["accessors"]:
        del accessor["bufferView"]
    del model.primitive["attributes"]["TEXCOORD_0"]
    model.primitive["extensions"] = {"KHR_draco_mesh_compression": {
        "bufferView": model.view((tmp_path / "a.drc").read_bytes()), "attributes": {"POSITION": 0}}}
    assert extent(drawn(tmp_path, model)) == (-3, 0, 1, 2)


# A quarter of the way, a cubic has 0.15625 of the change and, over two seconds, 0.28125 of the first tangent.
@pytest.mark.parametrize("interpolation, values, time, left", [
    ("LINEAR", [-4, 0], 1.5, -3), ("LINEAR", [-4, 0], 0.5, -4), ("LINEAR", [-4, 0], 5, -2),
    ("LINEAR", [-4, 0], -0.5, -1),
    ("STEP", [-4, 0], 2.9, -4), ("CUBICSPLINE", [9, -4, 6.4, 0, 2.4, 9], 1.5, -4 + 1 + 1.8)])
def test_interpolation_and_looping(tmp_path, interpolation, values, time, left):
    model = animate(Gltf(), "translation", [1, 3], [(x, 0, 0) for x in values], interpolation)
    assert extent(drawn(tmp_path, model, f"model:pose(1, {time})")) == (left, 0, left + 2, 2)


def test_a_rotation_goes_the_short_way_at_an_even_pace(tmp_path):
    model = animate(Gltf(), "rotation", [0, 1], [(0, 0, 0, 1), (0, 0, -math.sin(math.pi / 3), -0.5)])
    assert extent(drawn(tmp_path, model, "model:pose(1, 0.75)")) == (-2, 0, 0, 2)


def test_a_node_may_rest_at_a_scale_of_zero_and_carries_its_children(tmp_path):
    model = animate(Gltf(), "scale", [0, 1], [(0, 0, 0), (2, 1, 1)], node=1)
    model.document.update(scenes=[{"nodes": [1]}],
                          nodes=[{"mesh": 0, "translation": [1, 0, 0]}, {"scale": [0, 0, 0], "children": [0]}])
    assert extent(drawn(tmp_path, model, "model:pose(1, 0.5)")) == (1, 0, 3, 1)


def skinned():
    """Its top edge follows the second joint by three quarters. The mesh's own node counts for nothing."""
    model = Gltf()
    model.primitive["attributes"].update(JOINTS_0=model.add("VEC4", bytes((0, 1, 0, 0)) * 4, 4, 5121),
                                         WEIGHTS_0=floats(model, "VEC4", [(1, 0, 0, 0)] * 2 + [(0.25, 0.75, 0, 0)] * 2))
    binds = [np.eye(4).ravel(), np.vstack([np.eye(4)[:3], (0, -2, 0, 1)]).ravel()]
    model.document.update(scenes=[{"nodes": [0, 1]}],
                          skins=[{"joints": [1, 2], "inverseBindMatrices": floats(model, "MAT4", binds)}],
                          nodes=[{"mesh": 0, "skin": 0, "translation": [9, 9, 0]},
                                 {"translation": [-3, 0, 0], "children": [2]}, {"translation": [0, 4, 0]}])
    return animate(model, "translation", [0, 1], [(0, 2, 0), (8, -2, 0)], node=2, name="lean")


@pytest.mark.parametrize("pose, box", [("", (-3, 0, -1, 3.5)), ("model:pose('lean', 0)", (-3, 0, -1, 2)),
                                       ("model:pose('lean', 0.5) model:pose()", (-3, 0, -1, 3.5))])
def test_a_skin_at_rest_and_posed(tmp_path, pose, box):
    assert extent(drawn(tmp_path, skinned(), pose)) == box


def morphing():
    model = Gltf()
    model.primitive["targets"] = [{"POSITION": floats(model, "VEC3", [(0, 0, 0), (2, 0, 0), (2, 0, 0), (0, 0, 0)])},
                                  {"POSITION": floats(model, "VEC3", [(0, -4, 0)] * 2 + [(0, 0, 0)] * 2)}]
    model.document["meshes"][0]["weights"] = [0.5, 0]
    return animate(model, "weights", [0, 1], [(0,), (0,), (1,), (1,)])


@pytest.mark.parametrize("pose, box", [("", (0, 0, 3, 2)), ("model:pose(1, 0.25)", (0, -1, 2.5, 2))])
def test_morph_targets(tmp_path, pose, box):
    assert extent(drawn(tmp_path, morphing(), pose)) == box


def two_animations():
    model = animate(Gltf(), "translation", [0, 2], [(0, 0, 0), (-8, 0, 0)], name="left")
    return animate(model, "translation", [0, 1], [(0, 0, 0), (0, -8, 0)])


def test_animations_are_listed_blended_and_kept_apart_between_draws(tmp_path):
    picture = drawn(tmp_path, two_animations(), """local first, second = table.unpack(model:animations())
        assert(first.name == "left" and first.duration == 2 and second.name == "animation 2" and second.duration == 1)
        model:pose("left", 1) gfx.draw(model) model:pose("left", 1, 2, 0.5, 0.75)""")
    assert extent(picture[:40]) == (-4, 0, -2, 2) and np.count_nonzero(picture[50:70, 30:50, 0]) == 400
    assert "did you mean 'left'" in show(tmp_path, two_animations(), "model:pose('lift', 0)", 1)


def test_a_pose_is_rewound_and_follows_its_name_through_a_save(live):
    session = live({"main.lua": SKETCH % ("m.glb", "") + """
        function update() if app.frame == 5 then model:pose("left", 1) end end""", "m.glb": two_animations().binary()})
    session.step(10)
    assert near(session.picture().getpixel((8, 18)), WHITE)
    session.command("seek 2")
    assert near(session.picture().getpixel((8, 18)), BLACK) and near(session.picture().getpixel((40, 18)), WHITE)
    session.step(8)
    reordered = two_animations()
    reordered.document["animations"].reverse()
    session.save("m.glb", reordered.binary())
    session.step()
    assert near(session.picture().getpixel((8, 18)), WHITE)


def test_the_viewer_plays_the_first_animation(tmp_path):
    write(tmp_path, {"m.glb": two_animations().binary()})
    middles = []
    for frame in (0, 15):
        run("render", "m.glb", "--size", "80x80", "--fps", 10, "--frame", frame, "--transparent", "-o", "out.png",
            cwd=tmp_path)
        middles.append(np.nonzero(np.asarray(open_picture(tmp_path / "out.png"))[..., 3])[1].mean())
    assert middles[0] > 50 and middles[1] < 38


@pytest.mark.parametrize("turn, colour", [(0, (128, 0, 64)), (math.pi, (64, 0, 128))])
def test_what_blends_is_drawn_from_the_back(tmp_path, turn, colour):
    model = Gltf()
    model.document["materials"] = [{"alphaMode": "BLEND", "doubleSided": True,
                                    "pbrMetallicRoughness": {"baseColorFactor": factor}}
                                   for factor in ([1, 0, 0, 0.5], [0, 0, 1, 0.5])]
    model.document.update(meshes=[{"primitives": [{**model.primitive, "material": index}]} for index in (0, 1)],
                          scenes=[{"nodes": [0, 1]}], nodes=[{"mesh": 0, "translation": [0, 0, 1]}, {"mesh": 1}])
    assert near(at(drawn(tmp_path, model, f"gfx.rotate({turn}, 1, 1, 0)"), 1, 1), colour)


# Rough and seen head on, a non-metal sends back 0.96 diffusely and 0.01 as a highlight.
@pytest.mark.parametrize("light, node, share", [
    ({"type": "directional", "intensity": math.pi / 2}, {"rotation": [0, 0, 1, 0]}, 0.5),
    ({"type": "point", "intensity": math.pi}, {"translation": [1, 1, 2], "scale": [3, 3, 3]}, 0.25),
    ({"type": "spot", "intensity": math.pi, "spot": {"outerConeAngle": 0.3}}, {"translation": [2.5, 1, 2]}, 0)])
def test_a_model_s_own_lights(tmp_path, light, node, share):
    model = Gltf().paint({"metallicFactor": 0})
    model.document.update(extensions={"KHR_lights_punctual": {"lights": [{**light, "color": [1, 0, 1]}]}},
                          scenes=[{"nodes": [0, 1]}],
                          nodes=[{"mesh": 0}, {**node, "extensions": {"KHR_lights_punctual": {"light": 0}}}])
    picture = drawn(tmp_path, model, "gfx.light() gfx.environment{ intensity = 0 }")
    assert near(at(picture, 1, 1), (srgb(0.97 * share), 0, srgb(0.97 * share)))


def test_specular_glossiness_and_unlit(tmp_path):
    Image.new("RGB", (4, 2), "white").save(tmp_path / "white.png")
    setup = "gfx.light() gfx.environment(gfx.load_cubemap('white.png'))"
    glossy = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1],
                                                      "specularFactor": [0.8, 0.2159, 0.05]}}
    assert near(at(drawn(tmp_path, Gltf().paint({}, extensions=glossy), setup), 1, 1), (srgb(0.8), 128, srgb(0.05)), 3)
    unlit = Gltf().paint({"baseColorFactor": [0, 0.2159, 1, 1]}, extensions={"KHR_materials_unlit": {}})
    assert near(at(drawn(tmp_path, unlit, "gfx.light{ direction = { 1, 0, 0 } }"), 1, 1), (0, 128, 255))


@pytest.mark.parametrize("changes, warning", [
    ({"extensionsUsed": ["KHR_materials_sheen"]}, "the extension KHR_materials_sheen is not read"),
    ({"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
      "nodes": [{"mesh": 0, "camera": 0}]}, "cameras"),
    ({"animations": [{"samplers": [{"input": 0, "output": 0}],
                      "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]},
     "an animation of 'pointer' is left out")])
def test_what_is_left_out_is_a_warning(tmp_path, changes, warning):
    model = Gltf()
    model.document.update(changes)
    picture, said = show(tmp_path, model)
    assert warning in said and extent(picture) == (0, 0, 2, 2)


def damaged_copies(count):
    """Some have a number of the document changed, and the rest some bytes of the buffer."""
    chance = random.Random(16)
    for index in range(count):
        model = (skinned, morphing)[index % 2]().texture({"bufferView": 0, "mimeType": "image/png"})
        places, pending = [], [model.document]
        for holder in pending:
            for key, value in (holder.items() if isinstance(holder, dict) else enumerate(holder)):
                if isinstance(value, (dict, list)):
                    pending.append(value)
                else:
                    places.append((holder, key))
        holder, key = chance.choice(places)
        if index % 3:
            holder[key] = chance.choice([-1, -7, 0, 1, 3, 5121, 70000, 2 ** 31 - 1, 2 ** 40, 1e300, "x", [], None])
        else:
            start = chance.randrange(len(model.buffer) - 8)
            damage = chance.choice([b"\xff" * 8, chance.randbytes(8), struct.pack("2f", 3e38, -3e38)])
            model.buffer = model.buffer[:start] + damage + model.buffer[start + 8:]
        yield model.binary()


def test_a_damaged_file_is_an_error_or_a_model_and_never_a_crash(tmp_path):
    write(tmp_path, {f"{index}.glb": contents for index, contents in enumerate(damaged_copies(150))})
    write(tmp_path, {"main.lua": """gfx.light(false) for i = 0, 149 do
          local loaded, model = pcall(gfx.load_model, i .. ".glb")
          if loaded and model:animations()[1] then model:pose(1, 0.3) gfx.draw(model) end
          print(loaded or model)
        end"""})
    answers = run("render", "main.lua", "--size", "8x8", "--timeout", 0, "-o", "out.png",
                  cwd=tmp_path).stdout.splitlines()
    assert len(answers) == 150 and 30 < answers.count("true") < 120
    assert [answer for answer in answers if "luster-import" in answer] == []


def test_fbx_is_in_metres_with_its_colour_and_animation(tmp_path):
    picture = drawn(tmp_path, text_fbx(), "model:pose('slide', 0.5)", name="m.fbx")
    assert extent(picture) == (-2, 0, 0, 2) and near(at(picture, -1, 1), (255, 128, 0))
    assert "cut short" in show(tmp_path, text_fbx()[:900], status=1, name="m.fbx")


@pytest.mark.parametrize("pose", ["", "model:pose(1, 0)"])
def test_a_mirrored_skin_or_animation_keeps_its_front(tmp_path, pose):
    model = skinned()
    model.document["nodes"][1].update(translation=[1, 0, 0], scale=[-1, 1, 1])
    assert near(at(drawn(tmp_path, model, pose), 0, 1), WHITE)
    assert drawn(tmp_path, animate(Gltf(), "scale", [0], [(-1, 1, 1)]), pose)[..., 0].sum() == 400 * 255


def test_whole_numbers_may_have_a_point_and_data_may_be_longer_than_its_buffer(tmp_path):
    model = Gltf().paint({"baseColorFactor": [0, 1, 0, 1]})
    document = json.loads(model.text(data_uri("application/gltf-buffer", model.buffer + b"spare")), parse_int=float)
    assert near(at(drawn(tmp_path, json.dumps(document).encode(), name="m.gltf"), 1, 1), (0, 255, 0))


@pytest.mark.parametrize("mode, width", [(0, "point_size"), (2, "line_width")])
def test_lines_and_points_glow(tmp_path, mode, width):
    model = Gltf().paint({"baseColorFactor": [0, 0, 0, 1]}, emissiveFactor=[0, 1, 0])
    model.primitive["mode"] = mode
    assert near(at(drawn(tmp_path, model, f"gfx.light() gfx.{width}(6)"), 1.9, 0.05), (0, 255, 0))


def test_a_faulty_animation_is_refused(tmp_path):
    assert "order of their times" in show(tmp_path, animate(Gltf(), "scale", [1, 0], [(1, 1, 1)] * 2), status=1)
    model = morphing()
    model.document["animations"][0]["channels"] *= 1000
    assert "many times over" in show(tmp_path, model, status=1)


def test_a_pose_goes_with_the_line_of_draw_that_set_it(live):
    session = live({"main.lua": SKETCH % ("m.glb", "model:pose('left', 1)"), "m.glb": two_animations().binary()})
    session.step()
    assert near(session.picture().getpixel((40, 18)), BLACK)
    session.save("main.lua", SKETCH % ("m.glb", ""))
    session.step()
    assert near(session.picture().getpixel((40, 18)), WHITE)
