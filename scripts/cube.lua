-- A textured cube, spinning under a perspective camera.
local style = require("lib.style")

local picture = gfx.load_texture("assets/sunset.png", { mipmaps = true })
local glow = gfx.load_texture("assets/glow.png")
local angle = 0.55

function update(dt)
  angle = angle + 0.6 * dt
end

local function draw_shadow(size)
  gfx.push()
  gfx.translate(0, -1.75, 0)
  gfx.color(0.01, 0.01, 0.05, 0.9)
  gfx.texture(glow)
  gfx.plane(size, size)
  gfx.pop()
end

function draw()
  style.backdrop()
  style.perspective(math.rad(35))
  gfx.look_at(0, 2.8, 7.6, 0, -0.25, 0)
  gfx.light { direction = vec3(-0.5, -0.7, -0.7), color = 0.62, ambient = { 0.5, 0.5, 0.62 } }

  local height = 0.12 * math.sin(app.time * 1.4)
  draw_shadow(5.5 - 2 * height)

  gfx.translate(0, height, 0)
  gfx.rotate(0.2, 1, 0, 1)
  gfx.rotate(angle, 0, 1, 0)
  gfx.texture(picture)
  gfx.cube(2)

  style.caption("Cube", "A texture, a light and a perspective camera")
end
