-- A wand's trail: ribbons, and motes that leave an even stream however fast it moves. Hold the mouse button to lead it.
local style = require("lib.style")

local STAR = gfx.new_path("M0 -1Q.1 -.1 1 0Q.1 .1 0 1Q-.1 .1 -1 0Q-.1 -.1 0 -1Z")
local star = gfx.new_canvas(64, 64, { mipmaps = true, samples = 4 })
gfx.canvas(star)
gfx.translate(32, 32)
gfx.scale(31)
gfx.draw(STAR)

local wisps = gfx.new_particles { count = 600, life = { 1, 2.4 }, speed = { 0, 30 }, drag = 2.5, trail = 0.7,
  turbulence = { 260, 90 }, size = { 2.4, 1.2 },
  colors = { "#3ccfbf00", "#3ccfbfc0", "#58a6ffa0", "#9a7bff80", "#fa6e6a00" } }
local dust = gfx.new_particles { count = 9000, life = { 0.6, 2.6 }, speed = { 0, 40 }, drag = 2, gravity = { 0, 25 },
  turbulence = { 200, 90 }, size = { 2.4, 1 }, colors = { style.paper, style.sky, "#9a7bffa0", "#fa6e6a00" } }
local stars = gfx.new_particles { count = 130, life = { 0.6, 2 }, speed = { 10, 70 }, drag = 1.5, gravity = { 0, 30 },
  texture = star, size = { 4, 26, 8, 18, 0 }, scale = { 0.4, 1.2 }, spin = { -2, 2 },
  colors = { style.paper, style.amber, style.coral } }

local clock, tips = 0, {}

local function advance(dt)
  clock = clock + dt
  local tip = vec2(350 * math.sin(2.1 * clock), 150 * math.sin(4.2 * clock + 0.5) - 20)
  if input.down("mouse_left") then tip = (vec2(input.mouse()) - vec2(app.width, app.height) / 2) / style.zoom() end
  table.insert(tips, tip)
  if #tips > 50 then table.remove(tips, 1) end
  for _, system in ipairs { wisps, dust, stars } do
    system:set { position = tip }
    system:update(dt)
  end
end

function update(dt)
  local seconds = app.frame == 0 and 2.35 or dt -- a head start, so that the first picture is not empty
  local steps = math.max(math.floor(seconds * 60 + 0.5), 1)
  for _ = 1, steps do advance(seconds / steps) end
end

function draw()
  style.backdrop()
  style.stage()
  gfx.blend("add")
  gfx.draw(wisps)
  gfx.draw(dust)
  gfx.ribbon(tips, { width = { 0, 14, 22, 8 }, colors = { "#9a7bff00", "#58a6ff40", "#3ccfbf70" } })
  gfx.ribbon(tips, { width = { 0, 2, 5 }, colors = { "#58a6ff00", style.sky, style.paper } })
  gfx.draw(stars)
  gfx.translate(tips[#tips])
  gfx.gradient { center = { 0, 0 }, radius = 44, stops = { 0.1, 0.3, 1 },
    colors = { "#fff", "#a0f0ff60", "#58a6ff00" } }
  gfx.circle(0, 0, 44)
  gfx.gradient()
  gfx.blend()
  gfx.effect("bloom", { threshold = 0.5, intensity = 0.8 })
  style.caption("Magic trail", "Ribbons, trails and turbulence")
end
