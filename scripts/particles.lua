-- Fireworks from point sprites. The vertex shader moves them; this script only says when and where.
-- Edit this file, its two shaders or assets/spark.png, and save.
local style = require("lib.style")

app.window { samples = 1 } -- soft sprites have no edges to smooth

local shader = gfx.load_shader("../shaders/examples/particles.vert", "../shaders/examples/particles.frag")
local sprite = gfx.load_texture("assets/spark.png", { mipmaps = true })
local glow = gfx.load_texture("assets/glow.png")

local function new_burst(streaks, length)
  local start, velocity, lifetime, trail = {}, {}, {}, {}
  for streak = 1, streaks do
    -- A golden-angle spiral spreads the streaks evenly over a sphere, seen here from the side.
    local angle, depth = streak * 2.39996, streak / streaks
    local direction = vec2(math.cos(angle), math.sin(angle)) * math.sqrt(1 - depth * depth)
    local speed, seconds = 330 + 130 * math.random(), 2.7 + 0.3 * math.random()
    for step = 0, length - 1 do
      table.insert(start, direction * 4)
      table.insert(velocity, direction * speed)
      table.insert(lifetime, seconds)
      table.insert(trail, step / length)
    end
  end
  local attributes = { a_start = start, a_velocity = velocity, a_lifetime = lifetime, a_trail = trail }
  return gfx.new_mesh(attributes, { mode = "points" })
end

local sparks = new_burst(150, 28)

local function draw_burst(number, age)
  local colors = { style.amber, style.violet, style.teal, style.coral, style.sky }
  local color = colors[number % #colors + 1]
  local size = 1 + 0.2 * math.cos(number * 2)

  gfx.push()
  gfx.translate(290 * math.sin(number * 2.1 + 0.1), -35 + 45 * math.sin(number * 1.7))
  gfx.scale(size)
  gfx.color(color * 0.6 * math.exp(-1.5 * age))
  gfx.image(glow, -220, -220, 440, 440)

  shader:set { u_age = age, u_sprite = sprite, u_size = 20 * size * style.zoom() * app.density }
  gfx.shader(shader)
  gfx.color(color)
  gfx.draw(sparks)
  gfx.pop()
end

function draw()
  gfx.clear("#0c0f20")
  style.caption("Particles", "Point sprites, moved in the vertex shader")
  style.stage()
  gfx.blend("add")

  -- One burst a second, and each lasts up to three. The clock starts late so that the sky is never empty.
  local clock = app.time + 0.5
  for number = math.floor(clock) - 2, math.floor(clock) do
    draw_burst(number, clock - number)
  end
end
