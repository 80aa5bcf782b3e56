-- An explosion in layers: soft, sorted billows, sparks that bounce, smoking debris, a shock wave and heat haze. Drag to
-- orbit, and press Space for another.
local style = require("lib.style")

local puff = gfx.load_shader("../shaders/examples/explosion/puff.frag")
local UP = vec3(0, 1, 0)

local fire = gfx.new_particles { rate = 0, position = UP * 0.4, spread = 3.3, speed = { 1, 10 }, drag = 4,
  gravity = UP * 3.5, turbulence = { 7, 1.5 }, life = { 1.1, 2.8 }, size = { 0.9, 2.2, 2.5, 2.8 },
  scale = { 0.6, 1.2 }, rotation = { 0, 6 }, spin = { -1, 1 }, sort = true, soft = 0.5,
  colors = { "#fffbe0", "#ffc040", "#e8501c", "#5c2c30", "#38344a", "#38344ac0", "#38344a60", "#38344a00" } }
local dust = gfx.new_particles { rate = 0, position = UP * 0.2, shape = "ring", speed = { 9, 13 }, drag = 2.6,
  life = { 1.4, 2.2 }, size = { 0.5, 1.5, 1.9 }, rotation = { 0, 6 }, sort = true, soft = 0.6,
  colors = { "#ffb070c0", "#80688070", "#50507830", "#40407000" } }
local sparks = gfx.new_particles { rate = 0, position = UP * 0.4, spread = 3, speed = { 5, 17 }, drag = 1.1,
  gravity = UP * -9, floor = 0.02, bounce = 0.45, life = { 0.8, 2.6 }, size = { 0.05, 0.02 }, stretch = 0.045,
  colors = { "#fff", style.amber, style.coral, "#f0302000" } }
local debris = gfx.new_particles { rate = 0, position = UP * 0.4, spread = 2.2, speed = { 10, 15 }, drag = 0.9,
  gravity = UP * -9, floor = 0.05, bounce = 0.3, life = { 1.5, 2.4 }, size = { 0.15, 0.06 }, trail = 0.5,
  colors = { style.paper, style.amber, "#fa6e6a80", "#fa6e6a00" } }
local bursts = { [fire] = 90, [dust] = 70, [sparks] = 320, [debris] = 14 }

local age = math.huge

local function advance(dt)
  if age > 3 or input.pressed("space") then
    age = 0
    for system, count in pairs(bursts) do system:emit(count) end
  end
  age = age + dt
  for system in pairs(bursts) do system:update(dt) end
end

function update(dt)
  if app.frame == 0 then -- a head start, so that the first picture is not empty
    for _ = 1, 16 do advance(0.025) end
  else
    advance(dt)
  end
end

function draw()
  style.backdrop()
  gfx.orbit { target = UP * 2, distance = 15, pitch = 0.16, yaw = 0.1 * app.time }
  style.perspective(math.rad(34))
  local glow = math.exp(-1.4 * age)

  gfx.push()
  gfx.rotate(-math.pi / 2, 1, 0, 0)
  gfx.gradient { center = { 0, 0 }, radius = 16, stops = { 0, 0.2, 0.55, 1 },
    colors = { style.dusk:mix(style.amber * 1.6, glow), style.dusk:mix(style.coral, glow), style.dusk, "#0c0f2000" } }
  gfx.circle(0, 0, 16)
  gfx.pop()
  for i = 1, 22 do
    local away = vec2(5.5 + 4 * math.noise(i * 3.1), 0):rotate(i * 2.4)
    gfx.light { direction = vec3(away.x, -2, away.y), color = style.amber * 2 * glow, ambient = 0.45 }
    style.place(style.mist * 0.6, vec3(away.x, 0, away.y), 0.15 + 0.6 * math.noise(i * 1.7) ^ 2,
      gfx.sphere, { detail = 5 })
  end

  gfx.shader(puff)
  gfx.draw(dust)
  gfx.draw(fire)
  gfx.shader()
  gfx.blend("add")
  gfx.draw(debris)
  gfx.draw(sparks)
  gfx.blend()
  local x, y = gfx.project(UP * 0.4)
  gfx.effect("../shaders/examples/explosion/haze.frag",
    { u_age = age, u_blast = { x / app.width, 1 - y / app.height } })
  gfx.effect("bloom", { threshold = 0.7, intensity = 0.7 })
  style.caption("Explosion", "Four particle systems, a shock wave and heat haze")
end
