-- A show over a harbour. The script moves each rocket and star, and particle systems look after the sparks they shed.
local style = require("lib.style")

app.window { samples = 1 }

local STEP, INTERVAL, CLIMB, BURN = 1 / 60, 0.7, 1, 1.7 -- in seconds
local SHORE = 150
local glow = gfx.load_texture("assets/glow.png")
local water = gfx.load_shader("../shaders/examples/water.frag")
local HEAD_START = 3.1 -- seconds that the first frame runs, so the sky is never empty
local clock = -HEAD_START

local systems = {}
for i, color in ipairs { style.amber, style.sky, style.coral, style.teal, style.violet } do
  systems[i] = gfx.new_particles {
    count = 12000, rate = 0, life = { 0.6, 1.6 }, gravity = { 0, 10 }, size = { 3.6, 2.4, 2, 1.5 },
    colors = { color * color, vec4(color * color, 0.8), vec4(color, 0.4), vec4(style.amber, 0) },
  }
end

local function shed(sparks, position, count, spray)
  sparks:set { position = position, speed = { 0, spray }, area = { spray / 4, spray / 2 } }
  sparks:emit(count)
end

-- Calls visit(sparks, centre, radius, age) for each shell in the air. A shell bursts at age 0.
local function each_shell(visit)
  local time = clock + 0.305
  for number = math.ceil((time - BURN) / INTERVAL), math.floor((time + CLIMB) / INTERVAL) do
    local centre = vec2(300 * math.sin(number * 2.3 + 2.4), -75 + 40 * math.cos(number * 1.7))
    visit(systems[number % #systems + 1], centre, 165 + 30 * math.sin(number * 4), time - number * INTERVAL)
  end
end

local function fly(sparks, centre, radius, age)
  if age < 0 then return shed(systems[1], centre:mix(vec2(centre.x * 0.8, SHORE), (age / CLIMB) ^ 2), 3, 12) end
  local stars, reach = 110, radius * (1 - math.exp(-2 * age))
  for star = 1, stars do
    -- A golden-angle spiral spreads the stars evenly over a sphere.
    local angle, depth = star * 2.39996 + centre.x, star / stars
    local offset = vec2(math.cos(angle), math.sin(angle)) * math.sqrt(1 - depth * depth) * reach * (1 - star % 3 * 0.06)
    if age < BURN - star % 5 * 0.08 then shed(sparks, centre + offset + vec2(0, 13 * age * age), 1, 3) end
  end
end

function update()
  clock = math.max(clock, app.time - HEAD_START)
  while clock < app.time - STEP / 2 do
    clock = clock + STEP
    for _, sparks in ipairs(systems) do sparks:update(STEP) end
    each_shell(fly)
  end
end

local function draw_flash(_, centre, radius, age)
  if age < 0 then return end
  gfx.color(style.paper, 0.5 * math.exp(-5 * age))
  gfx.image(glow, centre.x - radius, centre.y - radius, 2 * radius, 2 * radius)
end

local function draw_city()
  local blocks = math.ceil(app.width / style.zoom() / 36)
  for block = -blocks, blocks do
    local floors = 2 + math.floor(math.noise(block * 0.73, 0.4) ^ 2 * (6 + 18 * math.exp(-block * block / 150)))
    gfx.color(style.night * 0.7)
    gfx.rect(block * 18, SHORE, 17, -floors * 6 - 3)
    for window = 0, floors * 3 - 1 do
      gfx.color(style.amber, math.noise(block * 3.7, window * 1.3) > 0.55 and 0.8 or 0.06)
      gfx.rect(block * 18 + 3 + window % 3 * 4.5, SHORE - 6 - window // 3 * 6, 2, 3)
    end
  end
end

function draw()
  gfx.clear(style.night)
  style.stage()
  gfx.color(style.violet:mix(style.coral, 0.25), 0.45)
  gfx.image(glow, -1100, SHORE - 380, 2200, 760)
  gfx.blend("add")
  each_shell(draw_flash)
  gfx.color()
  for _, sparks in ipairs(systems) do gfx.draw(sparks) end
  gfx.effect("bloom", { threshold = 0.4, intensity = 1.2 })
  gfx.blend()
  draw_city()
  gfx.effect(water, { u_shore = 0.5 - SHORE * style.zoom() / app.height })
  style.caption("Fireworks", "Five particle systems")
end
