"""A restart leaves nothing of the run before it."""

import pytest

from harness import png

SKETCH = """
local seen = { app.width, app.height, app.time, app.frame, os.clock(), os.time(), math.random() }
local texture, shader = gfx.load_texture("a.png"), gfx.load_shader("a.frag")
local sparks = gfx.new_particles{ rate = 600, speed = 40 }

function update(dt) sparks:update(dt) end

function draw()
  gfx.rect(0, 0, 8, 8)
  gfx.image(texture, 8, 0)
  gfx.push()
  gfx.translate(40, 30)
  gfx.draw(sparks)
  gfx.pop()
  gfx.push()
  gfx.shader(shader)
  gfx.rect(30, 0, 16, 16)
  gfx.pop()
  gfx.effect("trail.glsl")
  gfx.orbit()
  gfx.cube()
  seen[#seen + 1] = table.concat({ app.time, app.frame, os.time(), math.random(), os.setlocale(nil, "time") }, " ")
end

function report() return table.concat(seen, " ") .. tostring(leftover) .. tostring(string.leftover) end

function change_everything()
  leftover, string.leftover = 1, 1
  math.randomseed(7)
  os.setlocale("C.UTF-8", "time")
  for _ = 1, 3 do gfx.new_particles{} end
  for _ = 1, 5000 do os.time() end
  texture:set_pixels({ 1, 0, 0, 1 }, 0, 0, 1, 1)
  shader:set("tint", 0.9)
  app.window{ width = 100, height = 50, clear = false, samples = 1 }
  gfx.color(1, 0, 0)
  gfx.translate(5, 5)
  gfx.blend("add")
  gfx.clear(0, 1, 0)
end
"""
FILES = {
    "main.lua": SKETCH,
    "a.png": png((51, 102, 153)),
    "a.frag": "uniform float tint, u_time; void main() { gl_FragColor = vec4(tint, u_time * 9.0, 0.5, 1.0); }",
    "trail.glsl": """#iChannel1 "self"
      void mainImage(out vec4 color, vec2 at) {
        color = 0.7 * texture(iChannel0, at / iResolution.xy) + 0.3 * texture(iChannel1, at / iResolution.xy);
      }""",
}


def outcome(session):
    session.step(3)
    assert session.errors() == []
    picture = session.picture()
    status = session.command("status")
    return session.eval("report()"), status, picture.size, picture.tobytes()


@pytest.mark.parametrize("ending", ["step 2", "eval function draw() error('late') end"])
def test_a_restart_gives_the_pixels_and_values_of_a_fresh_start(live, ending):
    session = live(FILES)
    fresh = outcome(session)
    session.eval("change_everything()")
    assert outcome(session) != fresh
    session.command(ending)
    session.step()
    session.command("restart")
    assert outcome(session) == fresh
