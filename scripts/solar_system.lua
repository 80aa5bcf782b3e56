-- Nested transforms: a moon is placed from its planet, and a planet from the sun. Push and pop keep them apart.
local style = require("lib.style")

local clouds = gfx.load_texture("assets/clouds.png", { wrap = "repeat", mipmaps = true })
local glow = gfx.load_texture("assets/glow.png")

local function moon(orbit, year, phase)
  return { radius = 0.1, color = style.paper, orbit = orbit, year = year, phase = phase }
end

local planets = {
  { radius = 0.3, color = style.coral, orbit = 2, year = 7, phase = 3.3 },
  { radius = 0.48, color = style.teal, orbit = 3.5, year = 15, phase = 1.0, moon(0.8, 2.5, 0) },
  { radius = 0.7, color = style.violet, orbit = 5.7, year = 31, phase = -0.5, moon(1.05, 3, 1), moon(1.35, 5, 4) },
  { radius = 0.55, color = style.sky, orbit = 7.8, year = 56, phase = 2.7, moon(0.9, 4, 4) },
}

local stars, circle = {}, {}
for index = 1, 200 do
  local angle = index / 200 * 2 * math.pi
  circle[index] = vec3(math.cos(angle), 0, math.sin(angle))
  stars[index] = vec3(math.random(), math.random(), math.random() ^ 4)
end
local ring = gfx.new_mesh({ a_position = circle }, { mode = "line_loop" })

local function draw_orbit(body)
  gfx.push()
  gfx.scale(body.orbit)
  gfx.color(vec4(body.color, 0.55))
  gfx.draw(ring)
  gfx.pop()
end

local function draw_body(body)
  gfx.push()
  gfx.rotate(body.phase + 2 * math.pi * app.time / body.year, 0, 1, 0)
  gfx.translate(body.orbit, 0, 0)
  for _, satellite in ipairs(body) do draw_body(satellite) end

  -- The spin comes after the moons, so they do not share it.
  gfx.rotate(0.4, 0, 0, 1)
  gfx.rotate(app.time * 1.5, 0, 1, 0)
  local model = gfx.get_matrix("model")
  gfx.light { direction = vec3(model[13], model[14], model[15]), color = 0.9, ambient = { 0.55, 0.55, 0.65 } }
  gfx.color(body.color)
  gfx.texture(clouds)
  gfx.sphere(body.radius)
  gfx.pop()
  draw_orbit(body)
end

local function draw_sun()
  gfx.push()
  gfx.light(false)
  gfx.color(1.3, 0.92, 0.5)
  gfx.texture(clouds)
  gfx.sphere(1)
  gfx.rotate(-math.atan(8, 17), 1, 0, 0) -- the halo faces the camera
  gfx.depth("less", { write = false })
  gfx.color(1, 0.55, 0.3)
  gfx.image(glow, -3.4, -3.4, 6.8, 6.8)
  gfx.pop()
end

function draw()
  style.backdrop()
  for index, star in ipairs(stars) do
    gfx.color(0.9, 0.9, 1, 0.4 + 0.25 * math.sin(app.time + index))
    gfx.circle(star.x * app.width, star.y * app.height, (0.6 + star.z) * style.zoom())
  end

  style.perspective(math.rad(33))
  gfx.look_at(0, 8, 17, 0, -0.8, 0, -0.1, 1, 0)
  draw_sun()
  for _, planet in ipairs(planets) do draw_body(planet) end
  style.caption("Solar system", "Orbit and spin, from nested pushes")
end
