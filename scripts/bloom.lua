-- A model under gfx.effect("bloom"), on a float canvas that keeps light brighter than white. Drag to orbit.
local style = require("lib.style")

app.window { samples = 1 } -- the canvas has its own

local knot = gfx.load_model("assets/knot.obj")
local neon = gfx.load_shader("../shaders/examples/neon.frag")
local scene = gfx.new_canvas { format = "rgba16f", samples = 4 }

function draw()
  gfx.canvas(scene)
  gfx.clear(style.night)
  gfx.orbit { distance = 15.5, yaw = 0.5 * math.sin(app.time * 0.4), pitch = 0.15 }
  style.perspective(math.rad(30))
  gfx.rotate(app.time * 0.2)
  gfx.shader(neon)
  gfx.draw(knot)
  gfx.shader()

  local glow = {
    threshold = param.slider("threshold", 0.7, 0, 3),
    intensity = param.slider("intensity", 1.6, 0, 4),
    spread = param.slider("spread", 0.75, 0, 1),
  }
  if not input.down("space") then gfx.effect("bloom", glow) end
  gfx.effect("tonemap")

  gfx.canvas()
  gfx.image(scene, 0, 0, app.width, app.height)
  style.caption("Bloom", "Hold Space to see it without")
end
