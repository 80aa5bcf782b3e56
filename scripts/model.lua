-- An OBJ model with its materials and texture, framed from its own bounds. Drag to turn it.
local style = require("lib.style")

local lighthouse = gfx.load_model("assets/lighthouse.obj")
local glow = gfx.load_texture("assets/glow.png")
local angle = -0.3

function update(dt)
  angle = angle + 0.3 * dt + input.drag() * 0.01
end

local function draw_lamplight()
  gfx.push()
  gfx.translate(0, 3, 0.6)
  gfx.blend("add")
  gfx.color(style.amber * (0.6 + 0.15 * math.sin(app.time * 2)))
  gfx.image(glow, -1.3, -1.3, 2.6, 2.6)
  gfx.pop()
end

function draw()
  style.backdrop()

  local low, high = lighthouse:bounds()
  local centre, size = low:mix(high, 0.5), low:distance(high)
  style.perspective(math.rad(30))
  gfx.look_at(centre + vec3(0, 0.32, 1.32) * size, centre - vec3(0, 0.05, 0) * size)
  gfx.light { direction = vec3(0.7, -0.6, -0.5), color = { 0.8, 0.7, 0.55 }, ambient = { 0.36, 0.4, 0.56 } }

  gfx.push()
  gfx.rotate(angle, 0, 1, 0)
  gfx.draw(lighthouse)
  gfx.pop()
  draw_lamplight()

  style.caption("Model", lighthouse:triangle_count() .. " triangles from OBJ and MTL")
end
