-- Deferred shading. The scene is drawn once, into its colours, positions and normals, and one pass then lights it with
-- every lamp. Drag to orbit.
local style = require("lib.style")

local LAMPS = 48
local surfaces = gfx.load_shader("../shaders/examples/deferred/surfaces.frag")
local lighting = gfx.load_shader("../shaders/examples/deferred/lighting.frag")
local colors = gfx.new_canvas()
local positions, normals = gfx.new_canvas { format = "rgba32f" }, gfx.new_canvas { format = "rgba16f" }

local function place(position, solid, ...)
  gfx.push()
  gfx.translate(position)
  solid(...)
  gfx.pop()
end

function draw()
  gfx.canvas(colors, positions, normals)
  gfx.clear()
  gfx.blend("none")
  gfx.orbit { distance = 17, pitch = 0.55, yaw = 0.5 }
  style.perspective(math.rad(27))
  local eye = gfx.get_matrix("view"):inverse() * vec4(0, 0, 0, 1)
  gfx.shader(surfaces)
  surfaces:set("u_glow", 0)
  gfx.plane(60, 60)
  for i = 1, 70 do
    local reach, height = 0.95 * math.sqrt(i), 0.15 + 1.3 * math.noise(i * 3.7) ^ 2
    local foot = vec3(reach * math.cos(i * 2.4), 0, reach * math.sin(i * 2.4))
    place(foot + vec3(0, height / 2, 0), gfx.cylinder, 0.36, height)
    if i % 3 == 0 then place(foot + vec3(0, height + 0.3, 0), gfx.sphere, 0.3) end
  end

  local lamps = {}
  surfaces:set("u_glow", 1)
  for i = 1, LAMPS do
    local reach = 1.1 * math.sqrt(i)
    local turn = i * 2.4 + app.time * (i % 2 - 0.5) * 1.6 / reach
    lamps[i] = { position = vec3(reach * math.cos(turn), 0.75 + 0.4 * math.sin(app.time + i), reach * math.sin(turn)),
      color = style.ramp(i * 0.381 % 1) }
    gfx.color(lamps[i].color)
    place(lamps[i].position, gfx.sphere, 0.06)
  end

  gfx.shader()
  gfx.canvas()
  gfx.blend()
  gfx.effect(lighting, { u_colors = colors, u_positions = positions, u_normals = normals, lamps = lamps,
    u_eye = vec3(eye.x, eye.y, eye.z) })
  gfx.effect("fxaa")
  gfx.effect("bloom", { threshold = 0.7, intensity = 0.6 })
  style.caption("Deferred", LAMPS .. " lamps, from a G-buffer and a uniform block")
end
