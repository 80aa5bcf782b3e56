-- Metals and glazes from polished to matt, under a studio's light and a lamp that casts shadows. Drag to orbit.
local style = require("lib.style")

local COUNT = 7

local function draw_scene()
  gfx.material { roughness = 0.7 }
  style.place(style.dusk * 1.7, vec3(0, -0.1, 0), 1, gfx.cylinder, 4.4, 0.2)
  for i = 0, 2 * COUNT - 1 do
    local is_metal, share = i < COUNT, i % COUNT / (COUNT - 1)
    local turn = i / COUNT * math.pi + app.time * 0.1 - 0.1
    gfx.material { metallic = is_metal and 1 or 0, roughness = 0.05 + 0.7 * share }
    style.place(style.ramp(is_metal and share or 1 - share):mix(vec3(1), is_metal and 0.3 or 0),
      vec3(math.cos(turn) * 3, 0.55, math.sin(turn) * 3), 1, gfx.sphere, 0.55)
  end
  gfx.material { metallic = 1, roughness = 0.22 }
  gfx.color(1, 0.82, 0.55)
  gfx.translate(0, 1.3, 0)
  gfx.rotate(app.time * 0.4 + 0.6, 0, 1, 0)
  gfx.rotate(1.25, 1, 0, 0)
  gfx.torus(0.95, 0.25)
end

function draw()
  style.backdrop()
  gfx.orbit { target = vec3(0, -0.3, 0), distance = 11.4, yaw = 0, pitch = 0.45 }
  style.perspective(0.6)
  gfx.environment { intensity = 0.6 }
  gfx.lights { { direction = vec3(0.8, -0.9, 0.35), color = "#ffe8c8", intensity = 0.9 } }
  gfx.shadows(draw_scene)
  style.caption("Materials", "Metal, glaze and soft shadows")
end
