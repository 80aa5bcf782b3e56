-- A meadow in one draw call: one blade of grass, and an attribute that says where each copy of it grows.
local style = require("lib.style")

local COUNT = 12000
local grass = gfx.load_shader("../shaders/examples/grass.vert", "../shaders/examples/tint.frag")
local glow = gfx.load_texture("assets/glow.png")

-- x, z, height and a random number. They fan out from the camera, nearest first, and thin with distance.
local roots = {}
for i = 1, COUNT do
  local distance = 2.6 * 14 ^ ((i / COUNT) ^ 0.75)
  roots[i] = vec4((math.random() - 0.5) * (distance * 1.5 + 1), -distance, 0.5 + 0.4 * math.random(), math.random())
end

local blade = gfx.new_mesh({
  a_position = { { -1, 0 }, { 1, 0 }, { -1, 0.45 }, { 1, 0.45 }, { -0.6, 0.78 }, { 0.6, 0.78 }, { 0, 1 } },
  a_root = roots,
}, { mode = "triangle_strip", instanced = { "a_root" } })

local function draw_distance()
  gfx.clear(style.dusk)
  gfx.color(style.violet, 0.7)
  gfx.image(glow, -130, -42, 280, 84)
  gfx.color(style.coral)
  gfx.image(glow, -70, -22, 160, 48)
  gfx.color(style.amber, 0.9)
  gfx.image(glow, -16, -9, 48, 26)
  gfx.color(style.paper:mix(style.amber, 0.25))
  gfx.circle(8, 4.8, 3.6)
  gfx.color(style.violet:mix(style.coral, 0.5) * 0.72)
  gfx.ellipse(-34, -6, 50, 9.5)
  gfx.color(style.violet:mix(style.coral, 0.6) * 0.62)
  gfx.ellipse(22, -6, 50, 8.6)
  gfx.color(style.night)
  gfx.rect(-60, -2, 120, -40)
end

function draw()
  -- A wide window crops the top and bottom, so the edges of the meadow stay out of sight.
  gfx.perspective(2 * math.atan(0.36 * math.min(1, 16 / 9 * app.height / app.width)))
  gfx.look_at(0, 1.9, 0, 0, 1.1, -10)
  gfx.push()
  gfx.depth("off")
  gfx.translate(0, 0, -60)
  draw_distance()
  gfx.pop()

  gfx.shader(grass)
  gfx.draw_instanced(blade, COUNT)
  gfx.shader()
  style.caption("Instanced field", COUNT .. " blades of grass in one draw call")
end
