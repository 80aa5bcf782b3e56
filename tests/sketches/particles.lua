local picture = require("support.picture")
local BLACK, TINT = picture.BLACK, { 0.8, 0.4, 0.2, 1 }

local function still(options)
  options.rate, options.speed, options.life = 0, options.speed or 0, options.life or 100
  options.colors = options.colors or TINT
  local particles = gfx.new_particles(options)
  particles:emit(options.count or 1)
  return particles
end

-- The box round everything that is lit: left, top, right, bottom.
local function extent()
  local box = { 99, 99, -1, -1 }
  for y = 0, 47 do
    for x = 0, 63 do
      if gfx.get_pixel(x, y) > 0.1 then
        box = { math.min(box[1], x), math.min(box[2], y), math.max(box[3], x + 1), math.max(box[4], y + 1) }
      end
    end
  end
  return box
end

picture.case("births, deaths and the limit", function()
  local particles = gfx.new_particles({ count = 100, rate = 30, life = 2.01 })
  for _ = 1, 60 do particles:update(1 / 60) end
  assert(particles:count() == 30)
  for _ = 1, 240 do particles:update(1 / 60) end
  assert(particles:count() == 61)
  particles:emit(1000)
  assert(particles:count() == 100)
  particles:set({ rate = 0, count = 70 })
  assert(particles:count() == 70)
  particles:update(2.02)
  assert(particles:count() == 0)
end)

picture.case("with no rate it fills itself, until it is used for bursts", function()
  local particles = gfx.new_particles({ count = 200, life = 2 })
  particles:update(1)
  assert(particles:count() == 100)
  particles:emit(5)
  particles:update(0.5)
  assert(particles:count() == 105)
end)

for _, steps in ipairs({ 1, 50 }) do
  picture.case("x = v t, y = g t^2 / 2, in any number of steps", function()
    local particles = still({ position = { 4, 4 }, direction = { 1, 0 }, spread = 0, speed = 20, gravity = { 0, 15 } })
    for _ = 1, steps do particles:update(2 / steps) end
    gfx.draw(particles)
    picture.near(extent(), { 40, 30, 48, 38 }, 0)
  end)

  picture.case("x = v (1 - exp(-k t)) / k", function()
    local particles = still({ position = { 4, 24 }, direction = 0, spread = 0, speed = 64 * math.log(2) })
    particles:set({ drag = math.log(2) })
    for _ = 1, steps do particles:update(2 / steps) end
    gfx.draw(particles)
    picture.near(extent(), { 48, 20, 56, 28 }, 0)
  end)
end

picture.case("area is the full extent", function()
  gfx.draw(still({ count = 4000, position = { 30, 20 }, area = { 40, 10 }, size = 1 }))
  picture.near(extent(), { 10, 15, 50, 25 }, 1)
end)

picture.case("spread is the full angle", function()
  local particles = still({ count = 2000, position = { 32, 44 }, spread = math.pi / 3, speed = 40, size = 1 })
  particles:update(1)
  gfx.draw(particles)
  picture.near(extent(), { 12, 4, 52, 44 - 40 * math.cos(math.pi / 6) }, 1)
end)

local CUSTOM = gfx.new_shader({ fragment = "void main() { gl_FragColor = v_color * texture2D(u_texture, v_uv); }" })

for name, shader in pairs({ ["built-in"] = false, custom = CUSTOM }) do
  local function case(title, body)
    picture.case(title .. ", " .. name, function()
      gfx.shader(shader or nil)
      body()
    end)
  end

  case("size and colour run through their lists", function()
    local particles = still({ position = { 32, 24 }, life = 4, size = { 2, 10, 30 },
      colors = { { 0, 0, 0 }, { 0.8, 0, 0.4 }, { 0.8, 0.8, 0 } } })
    particles:update(3)
    gfx.color(1, 0.5, 1)
    gfx.draw(particles)
    picture.near(extent(), { 22, 14, 42, 34 }, 0)
    picture.pixel(32, 24, { 0.8, 0.2, 0.2, 1 })
  end)

  case("upright, scaled, never turned, and whole at the edges", function()
    local particles = still({ size = 8, colors = 1, texture = picture.corner_texture() })
    gfx.translate(-2, 24)
    gfx.draw(particles)
    picture.pixel(0, 21, picture.CORNERS[2])
    gfx.translate(34, 0)
    gfx.rotate(1)
    gfx.scale(2)
    gfx.draw(particles)
    picture.corners(24, 16, 16, 16)
    picture.pixel(23, 24, BLACK)
  end)

  case("in perspective, however near", function()
    gfx.perspective(math.pi / 2, 4 / 3, 0.001, 10)
    gfx.draw(still({ position = { 0, 0, 2 }, size = 1 }))
    picture.pixel(32, 24, BLACK)
    gfx.draw(still({ position = { 1, 1, -2 }, size = 1 }))
    picture.near(extent(), { 38, 6, 50, 18 }, 0)
    gfx.draw(still({ position = { 0.5, 0, -0.01 }, size = 1.01, texture = picture.corner_texture(), colors = 1 }))
    picture.near(extent(), { 20, 0, 64, 48 }, 0)
  end)
end

picture.case("a shader written for points gets their attributes", function()
  local particles = still({ position = { 20, 20 }, life = 4, size = 6 })
  particles:update(1)
  gfx.shader(gfx.new_shader({
    vertex = [[attribute float a_size, a_age; varying vec4 shade;
      void main() { gl_Position = u_mvp * a_position; gl_PointSize = 2.0 * a_size;
                    shade = vec4(a_color.rg, a_age, 1); }]],
    fragment = "varying vec4 shade; void main() { gl_FragColor = shade; }",
  }))
  gfx.draw(particles)
  picture.near(extent(), { 14, 14, 26, 26 }, 0)
  picture.pixel(20, 20, { 0.8, 0.4, 0.25, 1 })
end)

picture.fails("did you mean 'gravity'", gfx.new_particles, { gravty = { 0, 1 } })
picture.fails("option 'life'", gfx.new_particles, { life = 0 })
