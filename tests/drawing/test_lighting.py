"""Materials, lights, environments and shadows, against values worked out by hand."""

import math

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, near, open_picture, run, write
from model_files import Gltf, pack, srgb

# The camera looks down -z at -4 to 4 each way, with ten pixels a unit. `wall` is a square that faces it.
PRELUDE = """
    local function wall(side) gfx.push() gfx.rotate(math.pi / 2, 1, 0, 0) gfx.plane(side or 8, side or 8) gfx.pop() end
    local function texel(...) return gfx.new_texture(1, 1, { pixels = { ... } }) end
    local function shader(fragment, vertex) gfx.shader(gfx.new_shader{ fragment = fragment, vertex = vertex }) end
    function draw() gfx.ortho(-4, 4, -4, 4, -99, 99) gfx.depth("less") gfx.environment{ intensity = 0 } %s end"""
MATT = "gfx.material{ roughness = 1 } "
# Rough and seen head on, a non-metal sends back 0.96 diffusely and about 0.01 as a highlight.
SHARE = 0.97
INCLUDE = '#include "luster/material.glsl"\n'


def drawn(folder, code, *options, status=0):
    write(folder, {"main.lua": PRELUDE % code})
    done = run("render", "main.lua", "--size", "80x80", "--samples", 1, "-o", "out.png", *options, cwd=folder,
               status=status)
    assert status or done.stderr == ""
    return done.stderr if status else np.asarray(open_picture(folder / "out.png"), int)[..., :3]


def room(folder, *colours):
    """Lua for a cube map with those colours on its faces, or with one on all."""
    for index in range(6):
        Image.new("RGB", (4, 4), colours[index % len(colours)]).save(folder / f"{index}.png")
    return "gfx.load_cubemap{ '0.png', '1.png', '2.png', '3.png', '4.png', '5.png' }"


def at(picture, x=0.0, y=0.0):
    return picture[int(40 - 10 * y), int(40 + 10 * x)]


@pytest.mark.parametrize("lights, light", [
    ("{ direction = { 0, 0, -5 }, intensity = 0.5 }", 0.5), ("{ direction = { 3 ^ 0.5, 0, -1 } }", 0.5),
    ("{ direction = { 0, 0, 1 } }", 0), ("{ position = { 0, 0, 2 } }", 0.25),
    ("{ position = { 0, 0, 4 }, color = 8 }", 0.5),
    ("{ position = { 0, 0, 2 }, range = 2.5 }", 0.25 * (1 - 0.8 ** 4) ** 2),
    ("{ position = { 0, 0, 2 }, cone = 0.3 }", 0.25),
    ("{ position = { 0, 0, 2 }, direction = { 1, 0, -1 }, cone = 0.6 }", 0),
    ("table.unpack{ " + "{ direction = { 0, 0, -1 }, intensity = 0.1 }, " * 8 + "}", 0.8)])
def test_lights(tmp_path, lights, light):
    assert near(at(drawn(tmp_path, MATT + f"gfx.lights{{ {lights} }} wall()")), [srgb(SHARE * light)] * 3)


def test_a_metal_s_highlight_is_ggx(tmp_path):
    """Head on, D V F is the colour over 4 pi alpha squared; a light of 1 is an irradiance of pi."""
    picture = drawn(tmp_path, """gfx.lights{ { direction = { 0, 0, -1 }, intensity = 0.01 } }
        gfx.material{ metallic = 1, roughness = 0.25 } gfx.color(1, 128 / 255, 0) wall()""")
    assert near(at(picture), [srgb(0.01 * colour / (4 * 0.25 ** 4)) for colour in (1, 0.2159, 0)])


@pytest.mark.parametrize("material", ["roughness = 1", "roughness = 0", "metallic = 1, roughness = 0.9",
                                      "metallic = 1, roughness = 0.3"])
def test_a_white_ball_vanishes_in_an_even_light(tmp_path, material):
    picture = drawn(tmp_path, f"""gfx.environment({room(tmp_path, "#bbb")}, {{ sky = true }})
        gfx.material{{ {material} }} gfx.sphere(3)""")
    assert abs(picture - 0xBB).max() <= 2


def test_a_mirror_and_the_sky_show_the_right_faces(tmp_path):
    faces = room(tmp_path, "#f00", "#0f0", "#00f", "#ff0", "#fff", "#0ff")
    picture = drawn(tmp_path, f"""gfx.environment({faces}, {{ sky = true }})
        gfx.material{{ metallic = 1, roughness = 0 }} gfx.sphere(3, {{ detail = 64 }})""")
    places = [(2.1, 0), (-2.1, 0), (0, 2.1), (0, -2.1), (0, 0), (3.5, 3.5)]
    assert [tuple(at(picture, *place) > 128) for place in places] == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0),
                                                                      (1, 1, 1), (0, 1, 1)]


def test_a_saved_panorama_lights_anew(live, tmp_path):
    def panorama(grey):
        Image.new("RGB", (16, 8), (grey,) * 3).save(tmp_path / "made.png")
        return (tmp_path / "made.png").read_bytes()
    session = live({"main.lua": PRELUDE % (MATT + "gfx.environment(gfx.load_cubemap('sky.png')) wall()"),
                    "sky.png": panorama(200)})
    for grey in (200, 90):
        session.save("sky.png", panorama(grey))
        session.step()
        assert near(session.picture().getpixel((32, 24)), [grey] * 3)


@pytest.mark.parametrize("material, expected", [
    ("emissive = '#08f'", (0, 136, 255)), ("emissive = 0.5, emissive_map = texel(1, 0, 1, 1)", (128, 0, 128)),
    ("roughness = 1, occlusion_map = texel(0.2, 0, 0, 1)", [srgb(0.2)] * 3)])
def test_emission_and_occlusion(tmp_path, material, expected):
    light = "gfx.color(0)" if "emissive" in material else f"gfx.environment({room(tmp_path, 'white')})"
    assert near(at(drawn(tmp_path, f"{light} gfx.material{{ {material} }} wall()")), expected)


def tilted(folder, tangent):
    """A square whose map leans its normal 0.6 towards +u."""
    Image.new("RGB", (1, 1), (204, 128, 230)).save(folder / "n.png")
    model = Gltf().texture({"uri": "n.png"}, normalTexture={"index": 0})
    model.document["materials"][0]["pbrMetallicRoughness"] = {}
    model.primitive["attributes"]["NORMAL"] = model.add("VEC3", pack("3f", [(0, 0, 1)] * 4), 4)
    if tangent:
        model.primitive["attributes"]["TANGENT"] = model.add("VEC4", pack("4f", [tangent] * 4), 4)
    write(folder, {"m.glb": model.binary(),
                   "m.obj": "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 3 0 0\nv 0 3 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                            "f 1/1 2/2 3/3\n",
                   "m.mtl": "newmtl m\nmap_Bump -bm 1 n.png\n"})


@pytest.mark.parametrize("tangent, drawing, normal", [
    (None, "gfx.draw(gfx.load_model('m.glb'))", (0.6, 0, 0.8)), ((0, 1, 0, 1), "gfx.draw(gfx.load_model('m.glb'))",
                                                                 (0, 0.6, 0.8)),
    ((1, 0, 0, 1), "gfx.translate(2, 0, 0) gfx.rotate(math.pi / 2) gfx.draw(gfx.load_model('m.glb'))", (0, 0.6, 0.8)),
    (None, "gfx.draw(gfx.load_model('m.obj'))", (0.6, 0, 0.8)),
    (None, "gfx.material{ normal_map = texel(0.5, 0.2, 0.9, 1) } wall()", (0, -0.6, 0.8))])
def test_normal_maps(tmp_path, tangent, drawing, normal):
    tilted(tmp_path, tangent)
    code = f"""shader[[{INCLUDE} void main() {{ gl_FragColor = vec4(material_surface().normal * 0.5 + 0.5, 1); }}]]
        {drawing}"""
    assert near(at(drawn(tmp_path, code), 1, 1), [255 * (0.5 + each / 2) for each in normal])


def test_an_obj_glows(tmp_path):
    Image.new("RGB", (1, 1), (255, 128, 0)).save(tmp_path / "e.png")
    write(tmp_path, {"m.obj": "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 3 0 0\nv 0 3 0\nf 1 2 3\n",
                     "m.mtl": "newmtl m\nKd 0 0 0\nmap_Ke e.png\n"})
    assert near(at(drawn(tmp_path, "gfx.draw(gfx.load_model('m.obj'))"), 1, 1), (255, 128, 0))


def test_what_has_no_material_keeps_its_look(tmp_path):
    plain = drawn(tmp_path, "gfx.sphere(3)")
    assert (plain == drawn(tmp_path, "gfx.lights{ { direction = { 1, 0, 0 } } } gfx.push() gfx.material{} gfx.pop() "
                                     "gfx.sphere(3)")).all()
    assert (plain == drawn(tmp_path, "gfx.material{} gfx.material() gfx.sphere(3)")).all()


def test_batching_changes_nothing(tmp_path):
    code = """gfx.environment() for i = 0, 15 do
          gfx.material{ roughness = i // 4 / 4, emissive = i == 6 and "#f00" or 0 } gfx.color(1, i / 15, 1)
          gfx.push() gfx.translate(i % 4 * 2 - 3, i // 4 * 2 - 3, 0) gfx.scale(1, 0.7, 1) gfx.sphere(0.9) gfx.pop()
        end"""
    assert abs(drawn(tmp_path, code) - drawn(tmp_path, code, "--no-batching")).max() <= 1


SUN = "{ direction = { 1, 0, -1 }, intensity = 0.5 }"
BLOCKER = "gfx.translate(-2, 0, 2) wall(1)"


@pytest.mark.parametrize("light, floor, left, right", [
    (SUN, 8, -0.5, 0.5), (SUN, 5000, -0.5, 0.5), ("{ position = { -4, 0, 4 }, color = 20 }", 8, -1, 1),
    ("{ position = { -4, 0, 4 }, color = 20, cone = 0.7 }", 8, -1, 1)])
def test_a_shadow_lies_where_the_light_is_hidden_and_the_rest_is_clean(tmp_path, light, floor, left, right):
    scene = f"wall({floor}) {BLOCKER}"
    lit = drawn(tmp_path, f"{MATT} gfx.lights{{ {light} }} {scene}")
    shadowed = drawn(tmp_path, f"{MATT} gfx.lights{{ {light} }} gfx.shadows(function() {scene} end)")
    rows, columns = np.nonzero(shadowed[..., 0] < 0.7 * lit[..., 0])
    assert (columns.min() / 10 - 4, columns.max() / 10 - 3.9,
            rows.max() / 10 - 3.9) == pytest.approx((left, right, right), abs=0.21)
    around = np.s_[rows.min() - 3:rows.max() + 4, columns.min() - 3:columns.max() + 4]
    shadowed[around] = lit[around]
    assert abs(shadowed - lit).max() <= 2


@pytest.mark.parametrize("axis", range(6))
def test_a_bulb_casts_every_way(tmp_path, axis):
    way = [(-1) ** axis * (each == axis // 2) for each in range(3)]
    picture = drawn(tmp_path, f"""local way = vec3({way[0]}, {way[1]}, {way[2]})
        local view = mat4.look_at(vec3(0), way, vec3(way.y, way.z, way.x))
        gfx.set_matrix("view", view) gfx.lights{{ {{ position = vec3(0), color = 30 }} }}
        gfx.shadows(function()
          gfx.set_matrix("model", view:inverse()) gfx.translate(0, 0, -6) wall() gfx.translate(1, 0.5, 4) wall(0.3)
        end)""")
    assert at(picture, 3, 1.5).max() == 0
    assert min(at(picture, x, y).min() for x, y in ((-3, 1.5), (3, -1.5), (1.5, 3))) > 100


def test_shadows_are_soft_and_each_light_has_its_own(tmp_path):
    picture = drawn(tmp_path, """gfx.lights{ { direction = { 1, 0, -1 }, color = "#f00" }, { direction = { 0, 1,
        -1 }, color = "#00f" } }
        gfx.shadows(function() wall() gfx.translate(-2, -2, 4) gfx.sphere(1.4) end)""", "--scale", 4)
    assert picture[240, 240, 0] == 0 < picture[240, 240, 2] and picture[80, 80, 2] == 0 < picture[80, 80, 0]
    edge = picture[240, 280:, 0]
    assert np.count_nonzero((edge > 5) & (edge < edge.max() - 15)) >= 3


@pytest.mark.parametrize("blocker, shadowed", [
    ("gfx.color(1, 1, 1, 0.2) wall(2)", []), ("gfx.light(false) wall(2)", []),
    (f"shader[[{INCLUDE} void main() {{ gl_FragColor = vec4(1, 1, 1, v_rest.x + 0.5); }}]] wall(2)", [0.5]),
    ("wall(2) gfx.translate(900, 0, 0) wall(1)", [-0.5, 0.5]),
    ("gfx.translate(0.5, 0, 0) wall(1) gfx.translate(0, 0, -9) wall(2000) gfx.translate(0, 0, -9) wall(2000)", [0.5]),
    ("gfx.translate(0, -3, 0) shader(nil, 'void main() { gl_Position = u_mvp * (a_position + vec4(0.5, 0, -3, 0)); }') "
     "wall(0.8)", [0.5]),
    ("if not c then c = gfx.new_canvas(2, 2) gfx.push() gfx.canvas(c) gfx.rect(0, 0, 1, 2) gfx.pop() end "
     "gfx.texture(c) wall(2)", [-0.5]),
    ("gfx.texture(gfx.new_texture(2, 1, { pixels = { 1, 1, 1, 0, 1, 1, 1, 1 } })) wall(2)", [0.5]),
    ("local s = gfx.new_shader{ fragment = 'uniform float side; void main() { if (v_rest.x * side < 0.0) "
     "discard; gl_FragColor = vec4(1); }' } "
     "gfx.shader(s) s:set('side', -1) wall(2) s:set('side', 1)", [-0.5]),
    ("shader(nil, 'void main() { gl_Position = u_mvp * (a_position + vec4(0.5, 0, 0, 0)); }') wall(1)", [0.5]),
    ("gfx.translate(math.random(0, 1) - 0.5, 0, 0) wall(0.8) gfx.translate(0, 9, 0)", None)])
def test_what_casts_a_shadow(tmp_path, blocker, shadowed):
    picture = drawn(tmp_path,
                    f"gfx.lights{{ {SUN} }} gfx.shadows(function() wall() gfx.translate(-2.5, 0, 2.5) {blocker} end)")
    if shadowed is None:
        unshadowed = drawn(tmp_path, f"gfx.translate(-2.5, 0, 2.5) {blocker}")
        shadowed = [x for x in (-0.5, 0.5) if at(unshadowed, x - 2.5).any()]
        assert len(shadowed) == 1
    assert [x for x in (-0.5, 0.5) if not at(picture, x).any()] == shadowed


def test_a_caught_error_in_the_scene_leaves_drawing_as_it_was(tmp_path):
    assert drawn(tmp_path, "pcall(gfx.shadows, function() wall() error('x') end) gfx.light(false) wall()").min() == 255


WALKER = f"""local walker = gfx.load_model("{ROOT}/scripts/assets/walker.glb") walker:pose("walk", 0.3)
    gfx.environment()
    gfx.translate(0, -3.5, 0) gfx.scale(4) gfx.rotate(1, 0, 1, 0) """
PASS_ON = "void main() { gl_Position = u_mvp * a_position; }"


@pytest.mark.parametrize("shader", [
    f"shader[[{INCLUDE} in vec2 v_uv; void main() {{ gl_FragColor = material_shade(material_surface()); }}]]",
    f"shader(nil, '{PASS_ON}')",
    f"shader([[{INCLUDE} void main() {{ gl_FragColor = material_shade(material_surface()); }}]], "
    f"'#version 330\\nin vec3 a_position; "
    "uniform mat4 u_mvp; out vec3 v_position; void main() { gl_Position = u_mvp * vec4(a_position, 1); }')"])
def test_a_sketch_s_shader_keeps_the_pose_and_the_lighting(tmp_path, shader):
    plain = drawn(tmp_path, WALKER + "gfx.draw(walker)")
    assert np.count_nonzero(plain.max(2)) > 500
    assert abs(drawn(tmp_path, f"{WALKER} {shader} gfx.draw(walker)") - plain).mean() < 0.05


def test_a_fragment_shader_gets_posed_vertices(tmp_path):
    model = Gltf()
    for name, kind, item in (("NORMAL", "VEC3", (0.6, 0, 0.8)), ("TANGENT", "VEC4", (0, -1, 0, 1))):
        model.primitive["attributes"][name] = model.add(kind, pack(f"{len(item)}f", [item] * 4), 4)
    turn = (0, 0, math.sqrt(0.5), math.sqrt(0.5))
    model.document["animations"] = [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}],
                                     "samplers": [
        {"input": model.add("SCALAR", pack("f", [(0,)]), 1), "output": model.add("VEC4", pack("4f", [turn]), 1)}]}]
    write(tmp_path, {"m.glb": model.binary()})
    picture = drawn(tmp_path, """shader[[varying vec3 v_rest;
          void main() { gl_FragColor = vec4(v_normal.y, v_tangent.x * 0.4, v_rest.x / 2.0, 1); }]]
        local model = gfx.load_model("m.glb") model:pose(1, 0) gfx.draw(model)""")
    assert near(at(picture, -1, 0.45), (153, 102, 0.225 * 255))


@pytest.mark.parametrize("call, cause", [
    ("gfx.lights{ direction = { 1, 0, 0 } }", "put braces round"),
    ("gfx.lights{ { color = 1 } }", "light 1 needs a direction or a position"),
    ("gfx.lights{ {}, {}, {}, {}, {}, {}, {}, {}, {} }", "the limit is 8"),
    ("gfx.lights{ { position = vec3(1), cone = 45 } }", "in radians"),
    ("gfx.environment(texel(1, 1, 1, 1))", "gfx.load_cubemap"), ("gfx.material{ metalic = 1 }", "metallic"),
    ("gfx.shadows(gfx.pop)", "no gfx.push to match")])
def test_a_mistake_says_what_is_wrong(tmp_path, call, cause):
    assert cause in drawn(tmp_path, call, status=1)


def test_a_ball_that_marks_a_bulb_does_not_hide_it(tmp_path):
    picture = drawn(tmp_path, """gfx.lights{ { position = { 0, 0, 2 }, color = 9 } }
        gfx.shadows(function() wall() gfx.translate(0, 0, 2) gfx.sphere(0.2) end)""")
    assert at(picture, 1, 1).min() > 150


def test_both_calls_of_a_scene_start_from_the_same_pose(tmp_path):
    scene = WALKER + "gfx.lights{} %s gfx.draw(walker) walker:pose('wave', 0.5) %s"
    assert (drawn(tmp_path, scene % ("gfx.shadows(function()", "end)")) == drawn(tmp_path, scene % ("", ""))).all()


def test_the_probe_reads_a_surface(live):
    session = live({"main.lua": PRELUDE % f"""gfx.material{{ roughness = 0.25 }} gfx.color(128 / 255, 1, 0)
        shader[[{INCLUDE}
        void main() {{ Surface s = material_surface();
        gl_FragColor = material_shade(s); }}]] wall()"""})
    session.step()
    line = PRELUDE.count("\n") + 4
    found = {entry["name"]: entry["value"] for entry in session.command(f"probe main.lua:{line} 40 24")["values"]}
    assert found["s.color"] + found["s.roughness"] == pytest.approx([0.2159, 1, 0, 0.25], abs=1e-3)
    assert found["s.normal"] + found["s.position"][:1] == pytest.approx([0, 0, 1, 8.5 / 8], abs=1e-3)
