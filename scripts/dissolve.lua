-- A rigged glTF model walks, stops to wave, and burns away under a shader that keeps its lighting. Drag to orbit.
local style = require("lib.style")

local walker = gfx.load_model("assets/walker.glb")
local dissolve = gfx.load_shader("../shaders/examples/dissolve.frag")

local function draw_scene()
  gfx.material { roughness = 0.55 }
  style.place(style.dusk * 1.5, vec3(0, -0.06, 0), 1, gfx.cylinder, 2.3, 0.12)
  for i = -1, 1 do
    local time = app.time + i * 0.45
    walker:pose("walk", time, "wave", time, math.smoothstep(0.5, 0.9, math.sin(time * 0.5 + i * 2.2 + 3.9)))
    dissolve:set("u_front", 1.65 + 0.8 * math.sin(app.time * 0.6 + i * 1.05 + 3.15))
    gfx.shader(dissolve)
    style.place(1, vec3(i * 1.15, 0, -i * i * 0.35), 1, gfx.draw, walker)
  end
end

function draw()
  style.backdrop()
  gfx.orbit { target = vec3(0, 0.78, 0), distance = 3.9, yaw = 0.45, pitch = 0.18 }
  style.perspective(0.62)
  gfx.environment { intensity = 0.3 }
  gfx.lights { { direction = vec3(0.7, -1, -0.6), color = "#fff0dc", intensity = 0.7 },
    { position = vec3(2, 2.6, -3), cone = { 0.2, 0.6 }, color = style.sky, intensity = 18 } }
  gfx.shadows(draw_scene)
  gfx.effect("bloom", { threshold = 0.85, intensity = 0.6 })
  style.caption("Dissolve", "A rigged model under your own shader")
end
