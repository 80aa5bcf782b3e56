-- A stencil portal. The ring's opening is drawn into the stencil, and another world only where that is set. Drag to
-- orbit.
local style = require("lib.style")

local sky = gfx.load_shader("../shaders/examples/portal_sky.frag")

-- Both worlds have the same ground and the same stones, in another light.
local function draw_world(low, high, ground, stone)
  gfx.shader(sky)
  sky:set { u_low = low, u_high = high }
  gfx.sphere(60)
  gfx.shader()
  style.place(ground, vec3(0, -0.1, 0), 1, gfx.cylinder, 14, 0.2)
  for i = 1, 90 do
    local turn, reach, height = i * 2.4, 2.6 + math.sqrt(i), 0.5 + 3 * math.noise(i * 7.3) ^ 2
    stone(i, vec3(reach * math.cos(turn), 0, -math.abs(reach * math.sin(turn))), height)
  end
end

local function pillar(_, foot, height)
  style.place(style.dusk:mix(style.mist, 0.3), foot + vec3(0, height / 2, 0), vec3(0.4, height, 0.4), gfx.cube)
end

local function tree(i, foot, height)
  style.place(style.coral * 0.6, foot + vec3(0, height / 2, 0), 1, gfx.cylinder, 0.05, height)
  style.place(style.ramp(i % 5 / 9), foot + vec3(0, height + 0.05 * math.sin(app.time * 2 + i), 0), 1, gfx.sphere, 0.42)
end

function draw()
  gfx.orbit { target = vec3(0, 1.9, 0), distance = 9.5, pitch = 0.04, yaw = 0.45 * math.sin(app.time * 0.5 + 0.5) }
  style.perspective(math.rad(32))

  gfx.push()
  gfx.translate(0, 2, 0)
  gfx.color_mask(false)
  gfx.stencil { value = 1, pass = "replace" }
  gfx.circle(0, 0, 1.9)
  gfx.pop()
  gfx.clear_depth()

  gfx.stencil { test = "equal", value = 1 }
  gfx.light { direction = vec3(1, -1, -0.6), color = "#907050", ambient = "#b0a0a8" }
  draw_world(style.amber:mix(style.paper, 0.6), style.sky, style.teal, tree)

  gfx.stencil { test = "notequal", value = 1 }
  gfx.light { direction = vec3(-1, -0.4, -0.3), color = "#8080c0", ambient = "#404060" }
  draw_world(style.dusk:mix(style.violet, 0.25), style.night, style.dusk, pillar)

  gfx.stencil()
  gfx.light(false)
  gfx.translate(0, 2, 0)
  gfx.rotate(math.pi / 2, 1, 0, 0)
  style.place(style.paper, vec3(0), 1, gfx.torus, 1.92, 0.06)
  gfx.effect("bloom", { threshold = 0.75, intensity = 0.5 })
  style.caption("Portal", "Two worlds, parted by the stencil")
end
