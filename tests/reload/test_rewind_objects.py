"""A seek brings back the contents of objects, and a failed save leaves them alone."""

import numpy
import pytest

from harness import supports, png

PAINT = """local function paint()
  gfx.color(math.random(), math.random(), math.random(), 0.7)
  gfx.push() gfx.translate(math.random() * 32, math.random() * 32) gfx.rotate(math.random())
  gfx.rect(-5, -5, 10, 10) gfx.pop() gfx.color(1, 1, 1)
end
"""


def painted(options, before=""):
    return f"""c = gfx.new_canvas(32, 32, {{{options}}})
        function draw() gfx.push() gfx.canvas(c) {before} paint() gfx.pop() gfx.image(c, 0, 0, 16, 16) end"""


# Each adds to what earlier frames left, so a wrong restore shows in every later picture.
SCENES = {
    "formats": """local all = {}
        for _, format in ipairs{"rgba8", "r8", "rg8", "rgb8", "rgba16", "r16f", "rg16f", "rgba16f",
                                "r32f", "rgba32f"} do
          all[#all + 1] = gfx.new_canvas(32, 32, {format = format})
        end
        all[11] = gfx.new_canvas(32, 32, {srgb = true, mipmaps = true, wrap = "repeat"})
        all[12] = gfx.new_canvas(32, 32, {samples = 4, filter = "nearest"})
        function draw()
          for i, c in ipairs(all) do
            gfx.canvas(c) paint() gfx.canvas() gfx.image(c, (i - 1) % 4 * 16, (i - 1) // 4 * 16, 16, 16)
          end
        end""",
    "mixed alpha": painted("", "gfx.blend(app.frame % 2 == 0 and 'none' or 'alpha')"),
    "depth": """c = gfx.new_canvas(32, 32, {samples = 4}) local depth = c:get_depth()
        function draw()
          gfx.push() gfx.canvas(c) gfx.orbit() gfx.translate(math.random() - 0.5, 0, math.random() - 0.5)
          gfx.color(math.random(), 1, 0) gfx.cube() gfx.pop() gfx.image(c, 0, 0) gfx.image(depth, 32, 0)
        end""",
    "several targets": """local a, b = gfx.new_canvas(32, 32), gfx.new_canvas(32, 32)
        local both = gfx.new_shader{fragment = [[#version 330
          layout(location = 0) out vec4 one; layout(location = 1) out vec4 two;
          void main() { one = vec4(1, 0, 0, 0.5); two = vec4(0, 1, 0, 0.5); }]]}
        function draw()
          gfx.push() gfx.canvas(a, b) gfx.shader(both) paint() gfx.pop() gfx.image(a, 0, 0) gfx.image(b, 32, 0)
        end""",
    "screen": "app.window{clear = false} function draw() paint() end",
    "screen of one sample": "app.window{clear = false, samples = 1} function draw() paint() end",
    "pixels and meshes": """local t = gfx.new_texture(8, 8)
        local m = gfx.new_mesh{a_position = {vec2(32, 0), vec2(64, 0), vec2(32, 40)}}
        function draw()
          t:set_pixels({math.random(), 1, 0, 1}, app.frame % 8, app.frame // 8 % 8, 1, 1)
          if app.frame % 7 == 0 then m:set("a_position", {vec2(32, 0), vec2(64, app.frame), vec2(32, 40)}) end
          gfx.image(t, 0, 0, 32, 32) gfx.draw(m)
        end""",
    "uniforms": """local s = gfx.new_shader{fragment = [[uniform float level[2]; uniform float late;
          void main() { gl_FragColor = vec4(level[0], level[1], late, 1); }]]}
        s:set("level", {0.5})
        function draw() if app.frame == 45 then s:set{level = {1, 1}, late = 1} end gfx.effect(s) end""",
    "particles": """local p = gfx.new_particles{position = {32, 24}, count = 200, speed = 20, size = 3}
        function update(dt)
          p:update(dt)
          if app.frame == 45 then p = gfx.new_particles{position = {9, 9}, speed = 20, size = 3} end
        end
        function draw() gfx.draw(p) end""",
    "release": """local c = gfx.new_canvas(32, 32, {samples = 4}) local image = gfx.load_texture("red.png")
        local s = gfx.load_shader("trail.glsl")
        function draw()
          if app.frame == 45 then
            c:release() image:release() s:release()
            c, image, s = gfx.new_canvas(32, 32), gfx.load_texture("red.png"), gfx.load_shader("trail.glsl")
          end
          image:set_pixels({0, 1, 0, 1}, app.frame % 16, app.frame // 16 % 16, 1, 1)
          gfx.effect(s) gfx.canvas(c) paint() gfx.canvas() gfx.image(c, 0, 0) gfx.image(image, 40, 0)
        end""",
    "effect first used later": "function draw() if app.frame > 35 then gfx.effect('trail.glsl') end paint() end",
    "window": """local c = gfx.new_canvas()
        function draw()
          if app.frame == 45 then app.window{clear = false, samples = 1} end
          gfx.canvas(c) paint() gfx.canvas() gfx.image(c, 0, 0)
        end""",
    "compute": """local points, image = gfx.new_buffer("vec2", {0,0, 9,0, 0,9}), gfx.new_texture(16, 16)
        local s = gfx.new_shader{compute = [[layout(local_size_x = 1) in; buffer Points { vec2 points[]; };
          layout(rgba8) uniform image2D image;
          void main() { points[1].x += 0.5; imageStore(image, ivec2(points[1].x / 3.0, 1), vec4(1)); }]]}
        s:set{Points = points, image = image}
        local mesh = gfx.new_mesh{a_position = points}
        function draw() s:dispatch(1) gfx.draw(mesh) gfx.image(image, 0, 24) end""",
}

TRAIL = """#iChannel0 "self"
void mainImage(out vec4 c, vec2 p) {
  c = vec4(texture(iChannel0, p / iResolution.xy).rgb * 0.99 + step(distance(p, vec2(iFrame % 64, 20)), 3.0), 1);
}"""
FILES = {"red.png": png("red"), "trail.glsl": TRAIL}

LONE = {
    "trail.glsl": TRAIL,
    "viewer.frag": """uniform sampler2D u_doubleBuffer0; uniform vec2 u_resolution; uniform float u_time;
        void main() {
          gl_FragColor = vec4(texture2D(u_doubleBuffer0, gl_FragCoord.xy / u_resolution).rgb, 1);
        #ifdef DOUBLE_BUFFER_0
          gl_FragColor.r += step(distance(gl_FragCoord.xy, vec2(u_time * 50.0, 20)), 3.0) * 0.1;
        #endif
        }""",
    "sandbox.frag": """uniform sampler2D backbuffer; uniform vec2 resolution; uniform float time;
        void main() {
          gl_FragColor = vec4(texture2D(backbuffer, gl_FragCoord.xy / resolution).rgb, 1);
          gl_FragColor.g += step(distance(gl_FragCoord.xy, vec2(time * 50.0, 20)), 3.0) * 0.1;
        }""",
    "isf.fs": """/*{"PASSES": [{"TARGET": "kept", "PERSISTENT": true, "FLOAT": true}, {}]}*/
        void main() {
          gl_FragColor = vec4(IMG_THIS_PIXEL(kept).rgb, 1);
          if (PASSINDEX == 0) gl_FragColor.b += step(distance(gl_FragCoord.xy, vec2(TIME * 50.0, 20)), 3.0) * 0.1;
        }""",
}


def seen(session):
    return numpy.asarray(session.picture())


def check_seeks(session):
    """The pictures that the first pass showed are the expected values."""
    pictures = {}
    for frames in (10, 22, 8, 10, 20):
        session.step(frames)
        pictures[session.command("status")["frame"]] = seen(session)
    assert session.errors() == []
    marks = sorted(pictures)
    assert not numpy.array_equal(pictures[marks[0]], pictures[marks[-1]])
    for index in (2, 0, 4, 1, 3, 0):
        session.command(f"seek {marks[index]}")
        assert numpy.array_equal(seen(session), pictures[marks[index]]), marks[index]
    session.step(marks[-1] - marks[0])
    assert numpy.array_equal(seen(session), pictures[marks[-1]])
    assert session.errors() == []


@pytest.mark.parametrize("name", SCENES)
def test_a_seek_shows_what_was_seen(live, name):
    if name == "compute" and not supports("compute"):
        pytest.skip("the driver has no compute shaders")
    check_seeks(live({"main.lua": PAINT + SCENES[name], **FILES}))


@pytest.mark.parametrize("name", LONE)
def test_a_lone_shader_rewinds(live, name):
    check_seeks(live({name: LONE[name]}))


ADDING = """#iChannel0 "self"
uniform float gain; // = %s [0, 9]
void mainImage(out vec4 c, vec2 p) { c = vec4(texture(iChannel0, p / iResolution.xy).rgb + gain * %s / 255.0, 1); }"""


def test_the_past_keeps_its_shader_and_image_and_playing_on_takes_todays(live):
    session = live({"main.lua": """local image = gfx.load_texture("a.png")
        sum = 0
        function draw() gfx.effect("add.glsl") sum = sum + image:get_pixel(0, 0) end""",
                    "add.glsl": ADDING % (1, "vec3(1, 0, 0)"), "a.png": png("red")})
    session.step(50)
    session.save("add.glsl", ADDING % (2, "vec3(0, 1, 0)"))
    session.save("a.png", png("black"))
    session.step(20)
    assert session.picture().getpixel((1, 1))[:2] == (50, 40)
    for _ in range(2):
        session.command("seek 40")
        assert session.eval("sum") == "40.0"
        session.step(5)
        assert session.picture().getpixel((1, 1))[:2] == (40, 10) and session.eval("sum") == "40.0"
    assert session.log.count("reloaded") == 2
    assert [each["value"] for each in session.command("parameters")["parameters"]] == [2]


def test_what_only_history_keeps_is_not_charged_to_the_sketch(live):
    session = live("""function draw()
          if c then c:release() end
          c = gfx.new_canvas(512, 512)
        end""", "--max-gpu-memory", 4, "--fps", 2)
    session.step(12)
    session.command("seek 3")
    session.step(12)
    assert session.errors() == []


def test_a_lone_shader_that_was_broken_at_first_rewinds_to_its_start(live):
    session = live({"a.glsl": "void main() {"})
    session.send("step")
    session.save("a.glsl", ADDING % (1, "vec3(1, 0, 0)"))
    session.step(40)
    session.command("seek 0")
    session.step(7)
    assert session.errors() == [] and session.picture().getpixel((1, 1))[0] == 7


def test_the_layers_of_a_volume_and_a_stencil_are_rewound(live):
    session = live("""volume, canvas = gfx.new_volume(2, 2, 3, {format = "r32f"}), gfx.new_canvas(2, 2)
        function draw()
          gfx.canvas(volume, app.frame % 3); gfx.clear(app.frame, 0, 0)
          gfx.canvas(canvas)
          gfx.stencil{pass = "incr"}; gfx.color(0, 0, 0); gfx.rect(0, 0, 2, 2)
          gfx.stencil{test = "equal", value = app.frame + 1}; gfx.color(1, 1, 1); gfx.rect(0, 0, 2, 2)
        end""")
    session.step(80)
    session.command("seek 41")
    assert [session.eval(f"volume:get_pixel(0, 0, {layer})") for layer in range(3)] == ["39.0", "40.0", "38.0"]
    assert session.eval("canvas:get_pixel(0, 0)") == "1.0"
