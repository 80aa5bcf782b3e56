"""Shadertoy's conventions, in loose files and in saved JSON."""

import struct

import pytest

from desktop import desktop, windowed  # noqa: F401
from harness import ROOT, near, open_picture, png, render, run, write
from shadertoy_json import from_api, from_site, link, tab

NOISE = "/media/a/f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png"
FONT = "/media/a/08b42b43ae9d3c0605da11d0eac86618ea888e62cdd9518ee8b9097488b31560.png"
BLUE = (51, 102, 153, 255)
UPPER, LOWER = (200, 40, 10), (20, 60, 180)


def image(color, before=""):
    return f"{before}\nvoid mainImage(out vec4 o, in vec2 p) {{ o = vec4({color}); }}\n"


@pytest.fixture
def shown(tmp_path):
    """Renders `main`, a loose file's text or a dict of files led by the one to run. The log is in `info`."""
    def show(main, *options):
        files = main if isinstance(main, dict) else {"toy.glsl": main}
        write(tmp_path, files)
        done = run("render", next(iter(files)), *options, "--size", "8x4", "-o", "out.png", cwd=tmp_path)
        picture = open_picture(tmp_path / "out.png")
        picture.info["log"] = done.stderr
        return picture

    return show


def corner(picture):
    return picture.getpixel((0, 0))


def test_coordinates_start_at_the_bottom_left_and_alpha_is_forced(shown):
    picture = shown(image("p / iResolution.xy, iResolution.z * .4, .25"))
    assert near(picture.getpixel((0, 3)), (16, 32, 102, 255))
    assert near(picture.getpixel((7, 0)), (239, 223, 102, 255))


@pytest.mark.parametrize("color", [
    "iTime, float(iFrame) / 5., iTimeDelta * 6., 1",
    "iGlobalTime, .4 + iChannelTime[2], iFrameRate * .06, 1",
    "iSampleRate / 220500., float(HW_PERFORMANCE) * .4, float(__VERSION__) / 500., 1",
    "vec4(.2, .4, .6, 1) + iMouse",
])
def test_host_values(shown, color):
    assert near(corner(shown(image(color), "--fps", 10, "--frame", 2)), BLUE)


@pytest.mark.parametrize("text", [
    image("iResolution.y / 20., .4, .6 + iTime, 1", "uniform vec2 iResolution; uniform float iTime;"),
    image("iResolution.y / 20., .4, .6, 1", "#ifdef ELSEWHERE\nuniform vec3 iResolution;\n#endif"),
    image("iGlobalTime, iFrameRate(), .6, 1", "float iGlobalTime = .2; float iFrameRate() { return .4; }"),
    image("iSampleRate / 220500., .4, .6, 1", "uniform float iSampleRate;"),
    image(".2, .4, .6 + iGlobalTime, 1", "#define iGlobalTime iTime\n#define xy 1\n#define a 2\n#define color 3"),
    image(".2, .4, float(__VERSION__) / 550., 1", "#version 330 core"),
    image("iResolution.y / 20., .4, .6, 1") + "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }",
    "void main() { gl_FragColor = vec4(iResolution.y / 20., .4, .6, 1); }",
    "uniform vec3 iResolution; out vec4 c; void main() { c = vec4(iResolution.y / 20., .4, .6, 1); }",
    "void mainImage(out vec4 o, vec2 p) { float iTime = .2, z; o += vec4(iTime, .4 + z, .6, 0); }",
    "#define mainImage(o, p) o = vec4(.2, .4, .6, 1)",
    image(".1, .2, .3, 1", "#define mainImage one(out vec4, vec2); "
                           "void mainImage(out vec4 o, vec2 p) { one(o, p); o *= 2.; } void one"),
    "\ufeff" + image(".2, shade, .6, 1", "#iUniform float shade = .4").replace("\n", "\r\n"),
    image("-SIGNED(-.2), NEGATED(-.4), .6, 1", "#define SIGNED(a) a\n#define NEGATED(a) -a"),
], ids=range(14))
def test_files_that_bring_their_own_parts(shown, text):
    assert near(corner(shown(text)), BLUE)


def test_a_plain_shader_keeps_its_own_names(shown):
    text = "// mainImage\nvoid main() { float iTime = .2; gl_FragColor = vec4(iTime, .4, __VERSION__ * .006, 1); }"
    assert near(corner(shown(text)), BLUE)


def test_named_images_fill_the_channels_in_order(shown):
    text = image("texture2D(iChannel0, p / iResolution.xy).r, texture(iChannel2, p).g, iChannelResolution[0].y / 5., 1")
    picture = shown({"toy.glsl": text, "a.png": png([[UPPER]] * 2 + [[LOWER]] * 2), "b.png": png([[BLUE[:3]]])},
                    "a.png", "b.png")
    assert near(corner(picture), (200, 102, 204)) and near(picture.getpixel((0, 3)), (20, 102, 204))


@pytest.mark.parametrize("color, expected", [
    ("textureSize(iChannel0, 0).x, 0, texture(iChannel0, vec3(1)).a * 255., 1", (128, 0, 255)),
    ("textureSize(iChannel0, 0).z,\ntexture(iChannel1, vec3(1)).a * 9.,\ntextureSize(iChannel1, 0).x, 1", (32, 9, 128)),
    ("texture(iChannel0, vec3(1)).a * 9., texture(iChannel1, vec3(1)).a * 20., texture(iChannel2, p).a * 30., 1",
     (9, 20, 30)),
])
def test_open_channels_turn_out_to_be_cubes_or_volumes(shown, color, expected):
    assert near(corner(shown(image(f"vec4({color}) / 255."))), expected, 0)


@pytest.mark.parametrize("files, place, words", [
    ({"toy.glsl": '#iChannel0 "self"\n\n' + image("wrong")}, "toy.glsl:4", "wrong"),
    ({"toy.glsl": image("texture(iChannel0, vec3(1))\n + wrong")}, "toy.glsl:3", "wrong"),
    ({"toy.glsl": "void mainImage(out vec4 o, vec2 p) {\n o = vec4(1);\n"}, "toy.glsl:2", "syntax"),
    ({"toy.glsl": image(1, '#iChannel0 "file://b.glsl"'), "b.glsl": "\n" + image("wrong")}, "b.glsl:3", "wrong"),
    ({"toy.glsl": image(1, '\n#iChannel1 "file://gone.glsl"')}, "toy.glsl:2", "gone.glsl"),
    ({"toy.glsl": image(1, '\r\n#iChannel0::WrapMode "Repaet"')}, "toy.glsl:2", "Repeat"),
    ({"toy.glsl": image(1, "#iChannel0 self")}, "toy.glsl:1", "quotes"),
    ({"toy.glsl": image(1, "#iUniform vec3 v = vec3(1, 2)")}, "toy.glsl:1", "#iUniform vec3"),
    ({"toy.glsl": "\nvec2 mainSound(int n, float t) { return wrong; }"}, "toy.glsl:2", "wrong"),
    ({"a.json": from_api(tab("image", image(1)), tab("common", "\n\nfloat f() { return wrong; }"))}, "a.json:3",
     "in Common"),
    ({"a.json": from_site(tab("image", image(1)), tab("common", "\n\n"), tab("buffer", image("wrong"), id=258))},
     "a.json:2", "in Buffer B"),
    ({"a.json": '{\n"renderpass": [\n}'}, "a.json:3", "not valid JSON"),
    ({"a.json": "[ " * 10000}, "a.json:1", "limit of 32"),
    ({"a.json": '{"name": "other"}'}, "a.json", "not a Shadertoy shader"),
    ({"a.json": from_api(tab("image", image(1), link("texture", 4)))}, "a.json", "0 to 3"),
    ({"0.glsl": image(1, '#iChannel0 "1.glsl"'), **{f"{n}.glsl": image(1, f'#iChannel0 "{n + 1}.glsl"')
                                                    for n in range(1, 70)}}, "63.glsl:1", "limit is 64"),
], ids=range(16))
def test_errors_name_the_users_place(tmp_path, files, place, words):
    write(tmp_path, files)
    log = run("render", next(iter(files)), "-o", "out.png", "--size", "8x4", cwd=tmp_path, status=1).stderr
    assert f"{place}: error: " in log and words in log, log


def test_feedback_outlives_an_edit_but_not_a_restart(live):
    def counter(step):
        return image(f"texelFetch(iChannel0, ivec2(p), 0).r + {step} / 255., 0, 0, 0", '#iChannel0 "self"')

    session = live({"toy.glsl": counter("10.")})
    session.step(3)
    assert near(corner(session.picture()), (30, 0, 0, 255), 0)
    session.save("toy.glsl", counter("50."))
    session.step()
    assert near(corner(session.picture()), (80, 0, 0), 0)
    session.command("restart")
    session.step()
    assert near(corner(session.picture()), (50, 0, 0), 0)


def test_files_in_a_cycle_run_after_what_they_read(shown):
    read = "texelFetch(iChannel0, ivec2(p), 0)"
    files = {"toy.glsl": image(f"{read} / 255.", '#iChannel0 "file://sub é/a.glsl"'),
             "sub é/a.glsl": "\ufeff" + image(f"{read} * 3.", '#iChannel0 "file://b.glsl" // tripled'),
             "sub é/b.glsl": image(f"{read} + 2.", '/*\n#iChannel1 "gone.glsl"\n*/\n#iChannel0 "../sub é/a.glsl"')}
    assert near(corner(shown(files, "--frame", 2)), (78, 78, 78), 0)


@pytest.mark.parametrize("settings, v, expected", [
    ([], 1.25, LOWER),
    ([], 0.5, (110, 50, 95)),
    (['WrapMode "Clamp"'], 1.25, UPPER),
    (['WrapMode "Mirror"'], -0.75, UPPER),
    (['MinFilter "Nearest"', 'MagFilter "Nearest"'], 0.55, UPPER),
    (['MinFilter "LinearMipMapLinear"'], 0.75, (110, 50, 95)),
])
def test_wired_images_and_their_settings(shown, settings, v, expected):
    lines = "".join(f"#iChannel7::{setting}\n" for setting in settings) + '#iChannel7 "file://a b.PNG"'
    files = {"toy.glsl": image(f"textureLod(iChannel7, vec2(.5, {v}), 1.)", lines), "a b.PNG": png([[UPPER], [LOWER]])}
    assert near(corner(shown(files)), expected)


def test_uniform_lines_work_in_includes_and_yield_to_set(shown):
    files = {"toy.glsl": image("tint.rg, level * float(count), 1", '#include "knobs.glsl"'),
             "knobs.glsl": "#iUniform color3 tint = color3(.2, .4, 0)\n#iUniform int count = 3\n"
                           "#iUniform float level = 0.2 in { 0.0, 1.0 } step 0.1 // a slider\n"}
    assert near(corner(shown(files)), BLUE)
    assert near(corner(shown(files, "--set", "count=1")), (51, 102, 51))


def test_a_folder_of_tabs_is_wired_by_name(shown):
    picture = shown({"Image.glsl": image("texture(iChannel0, p).r, GREEN, texture(iChannel1, p).b, 1"),
                     "Common.glsl": "#define GREEN .4", "Buffer A.glsl": image("GREEN / 2."),
                     "buffer_b.glsl": image("texture(iChannel0, p) * 3.")})
    assert near(corner(picture), BLUE) and picture.info["log"].count("warning") == 1


def test_an_image_tab_with_one_channel_shows_the_last_buffer(shown):
    picture = shown({"Image.glsl": image("texture(iChannel0, p)"), "Buffer A.glsl": image(".1, .2, .3, 1"),
                     "Buffer B.glsl": image("texture(iChannel0, p) * 2.")})
    assert near(corner(picture), BLUE)


@pytest.mark.parametrize("save", [from_api, from_site])
def test_buffers_run_in_order_with_common_and_keep_alpha(shown, save):
    read = "texelFetch(iChannel1, ivec2(p), 0).a"
    text = save(tab("image", image(f"{read} / 255., texture(iChannel0, p).a / 255., texture(iChannel3, p).b, 0"),
                    link("buffer", 0, 257), link("buffer", 1, 260)),
                tab("buffer", image(f"{read} * TIMES"), link("buffer", 1, 257), id=260),
                tab("buffer", image(f"{read} + 2."), link("buffer", 1, 260), id=257),
                tab("common", "#define TIMES 3."), tab("sound", "vec2 mainSound(int n, float t) { return vec2(0); }"))
    picture = shown({"A Toy.JSON": "\ufeff" + text.replace("\n", "\r\n")}, "--frame", 2)
    assert near(corner(picture), (78, 26, 0, 255), 0)
    assert picture.info["log"] == ""


def test_the_cube_pass_gets_each_texels_direction(shown):
    cube = "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 ray) { o = vec4(ray, iResolution.x); }"
    rays = "vec3 R[] = vec3[](vec3(6,2,3), vec3(-6,2,-3), vec3(2,6,3), vec3(3,-6,2), vec3(-2,3,6), vec3(2,3,-6));"
    code = image("texture(iChannel0, R[int(p.x) % 6]).rgb * .5 + .5, 1", rays)
    picture = shown({"a.json": from_site(tab("image", code, link("cubemap", id=41)), tab("cubemap", cube, id=41))})
    for x, ray in enumerate([(6, 2, 3), (-6, 2, -3), (2, 6, 3), (3, -6, 2), (-2, 3, 6), (2, 3, -6)]):
        assert near(picture.getpixel((x, 0)), [127.5 + 127.5 * part / 7 for part in ray])


@pytest.mark.parametrize("place", ["t.png", "media/a/t.png"])
@pytest.mark.parametrize("sampler, v, expected", [
    ({}, 1.25, UPPER), ({"vflip": "false"}, 1.25, LOWER), ({"wrap": "repeat"}, 1.25, LOWER),
    ({"filter": "linear"}, 0.5, (110, 50, 95)), ({"srgb": "true"}, 0.75, (147, 5, 1)),
])
def test_media_beside_the_json_follows_its_sampler(shown, place, sampler, v, expected):
    text = from_api(tab("image", image(f"texture(iChannel0, vec2(.5, {v}))"),
                        link("texture", src="/media/a/t.png", **sampler)))
    picture = shown({"a.json": text, place: png([[UPPER], [LOWER]])})
    assert near(corner(picture), expected) and not picture.info["log"]


@pytest.mark.parametrize("names, main", [
    (["c.png", *(f"c_{n}.png" for n in range(1, 6))],
     lambda code: {"a.json": from_api(tab("image", code, link("cubemap", src="/media/a/c.png", vflip="false")))}),
    ([f"c_{side}.png" for side in ("px", "nx", "py", "ny", "pz", "nz")],
     lambda code: {"toy.glsl": '#iChannel0 "file://c_{}.png"\n#iChannel0::Type "CubeMap"' + code}),
])
def test_cube_faces_beside_the_shader(shown, names, main):
    code = image("texture(iChannel0, mat3(1)[int(p.x) / 2 % 3] * (int(p.x) % 2 == 0 ? 1. : -1.))")
    picture = shown({**main(code), **{name: png([[(40 * n, 7, 9)]]) for n, name in enumerate(names)}})
    assert [picture.getpixel((x, 0))[0] for x in range(6)] == [0, 40, 80, 120, 160, 200]


def test_a_volume_beside_the_json(shown):
    code = image("texelFetch(iChannel0, ivec3(1, 0, 2), 0).r, iChannelResolution[0].xz / 5., 1")
    volume = b"BIN\0" + struct.pack("<3I2BH", 2, 1, 3, 1, 0, 0) + bytes([1, 2, 3, 4, 5, 51])
    files = {"a.json": from_api(tab("image", code, link("volume", src="/media/a/v.bin"))), "v.bin": volume}
    assert near(corner(shown(files)), BLUE)


def test_missing_media_get_stand_ins_and_one_warning(shown):
    code = image("texture(iChannel0, vec2(.5, .25)).r, texture(iChannel0, vec2(.5, .75)).r, "
                 "(iChannelResolution[1].x + iChannelResolution[2].z) / 255., 1")
    picture = shown({"a.json": from_api(tab("image", code, link("music", 0, src="/media/a/song.mp3"),
                                            link("cubemap", 1, src="/media/a/sky.jpg"),
                                            link("volume", 2, src="/media/a/fog.bin"), link("webcam", 3)))})
    assert near(corner(picture), (0, 128, 160), 0)
    assert picture.info["log"].count("warning") == 1 and "song.mp3, sky.jpg, fog.bin" in picture.info["log"]


@pytest.mark.parametrize("kind, at", [("texture", "vec2(.3, .5 + .4 * {})"), ("cubemap", "vec3(1, .5 * {}, .2)"),
                                      ("cubemap", "vec3(.3, {}, .2)")])
def test_stand_ins_follow_vflip(shown, kind, at):
    code = image(f"p.x < 4. ? texture(iChannel0, {at.format(1.0)}) : texture(iChannel0, {at.format(-1.0)})")
    flipped, plain = (shown({"a.json": from_api(tab("image", code, link(kind, vflip=vflip, filter="linear")))})
                      for vflip in ("true", "false"))
    assert near(corner(flipped), plain.getpixel((7, 0))) and not near(corner(flipped), corner(plain), 20)


@pytest.mark.parametrize("vflip, rise", [("false", 17), ("true", 239)])
def test_noise_holds_two_slices_of_a_volume(shown, vflip, rise):
    moved = f"texture(iChannel0, (p + vec2(37, {rise})) / 256.)"
    code = image(f"texture(iChannel0, p / 256.).rb, p.y < 2. ? {moved}.g : {moved}.a, 1")
    picture = shown({"a.json": from_api(tab("image", code, link("texture", src=NOISE, vflip=vflip, wrap="repeat")))})
    pixels = list(picture.getdata())
    assert all(blue == shifted for _, blue, shifted, _ in pixels[:16])
    assert all(red == shifted for red, _, shifted, _ in pixels[16:])
    assert len({pixel[0] for pixel in pixels}) > 24


def test_the_font_has_ascii_in_sixteen_columns(shown):
    def middle(character):
        return f"texture(iChannel0, (vec2({ord(character) % 16}, {15 - ord(character) // 16}) + .5) / 16.)"

    code = image(f"{middle('I')}.r, {middle('O')}.r, {middle('O')}.a, 1")
    stem, hole, distance, _ = corner(shown({"a.json": from_api(tab("image", code, link("texture", src=FONT)))}))
    assert stem > 150 and hole == 0 and 135 < distance < 170


def test_as_an_effect_the_first_channel_is_the_picture(shown):
    files = {"main.lua": 'function draw() gfx.clear(0.6, 0.4, 0.2) gfx.effect("swap.glsl") end',
             "swap.glsl": image("texture(iChannel0, p / iResolution.xy).bgra")}
    assert near(corner(shown(files)), BLUE)


def test_mouse_signs_in_a_window(windowed):  # noqa: F811
    # The left half shows iMouse.xy and the count of frames with w above 0; the right half shows zw about 128.
    counter = image("texelFetch(iChannel0, ivec2(0), 0).r + float(iMouse.w > 0.)", '#iChannel0 "self"')
    code = image("(p.x < 60. ? vec3(iMouse.xy, 50. * texture(iChannel0, p).r) : vec3(iMouse.zw + 128., 0)) / 255., 1",
                 '#iChannel0 "file://count.glsl"')
    window = windowed({"toy.glsl": code, "count.glsl": counter}, "--size", "120x100")

    def expect(left, right):
        window.wait_to_show({(5, 50): left, (110, 50): right})

    window.move_mouse(30, 20)
    expect((0, 0, 0), (128, 128, 0))
    window.desktop.xdotool("mousedown", 1)
    expect((30, 80, 50), (158, 48, 0))
    window.move_mouse(70, 60)
    expect((70, 40, 50), (158, 48, 0))
    window.desktop.xdotool("mouseup", 1)
    expect((70, 40, 50), (98, 48, 0))
    window.move_mouse(10, 90)
    window.step(3)
    assert near(window.picture().getpixel((5, 50)), (70, 40, 50))


def test_the_keyboard_texture_in_a_window(windowed):  # noqa: F811
    # Held, the count of presses and toggled: for A on the left, and for the left arrow on the right.
    row = "texelFetch(iChannel0, ivec2(p.x < 60. ? 65 : 37, {}), 0).r".format
    keys = image(f"{row(0)}, texelFetch(iChannel1, ivec2(p), 0).g + .2 * {row(1)}, {row(2)}, 1")
    text = from_api(tab("buffer", keys, link("keyboard"), link("buffer", 1, 257), id=257),
                    tab("image", image("texelFetch(iChannel0, ivec2(p), 0)"), link("buffer", 0, 257)))
    window = windowed({"a.json": text}, "--size", "120x100")
    for action, key, left, right in [("keydown", "a", (255, 51, 255), (0, 0, 0)),
                                     ("keyup", "a", (0, 51, 255), (0, 0, 0)),
                                     ("key", "Left", (0, 51, 255), (0, 51, 255)),
                                     ("key", "a", (0, 102, 0), (0, 51, 255))]:
        window.desktop.xdotool(action, key)
        window.wait_to_show({(5, 50): left, (110, 50): right})


def test_the_extensions_key_functions_in_a_window(windowed):  # noqa: F811
    counts = "texelFetch(iChannel0, ivec2(p), 0).gb + .2 * vec2(isKeyPressed(Key_Z), isKeyReleased(Key_Z))"
    window = windowed({"toy.glsl": image(f"isKeyDown(Key_Z), {counts}, 1", '#iKeyboard\n#iChannel0 "self"')},
                      "--size", "120x100")
    for action, color in [("keydown", (255, 51, 0)), ("keyup", (0, 51, 51)), ("key", (0, 102, 102))]:
        window.desktop.xdotool(action, "z")
        window.wait_to_show({(5, 50): color})


def test_the_ray_marched_example_has_sky_above_its_floor():
    picture = render(ROOT / "shaders/examples/raymarch.glsl", "--size", "96x54")
    sky, floor = picture.getpixel((10, 14)), picture.getpixel((10, 50))
    assert sum(sky[:3]) > sum(floor[:3]) + 100 and len(set(picture.getdata())) > 1000


def test_the_reaction_diffusion_example_grows():
    def alive(frame):
        picture = render(ROOT / "shaders/examples/reaction_diffusion/coral.glsl", "--size", "96x54", "--frame", frame)
        return sum(max(pixel[:3]) > 110 for pixel in picture.getdata())

    assert 0 < 2 * alive(0) < alive(250) < 0.9 * 96 * 54
