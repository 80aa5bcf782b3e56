-- The first triangle: three vertices, each with a colour that is blended across the face.
local style = require("lib.style")

local corners = { vec2(0, -190), vec2(-164.5, 95), vec2(164.5, 95) }
local colors = { style.amber, style.coral, style.sky }
local triangle = gfx.new_mesh { a_position = corners, a_color = colors }

local function sway(time)
  return 0.3 * math.sin(time * 0.8)
end

function draw()
  style.backdrop()
  style.stage()
  gfx.translate(0, 30)

  -- The same mesh in outline, each copy larger and a moment later than the one before.
  for echo = 1, 16 do
    gfx.push()
    gfx.rotate(sway(app.time - echo * 0.07))
    gfx.scale(1.09 ^ echo)
    gfx.color(1, 1, 1, 0.8 ^ echo)
    gfx.outline(true)
    gfx.draw(triangle)
    gfx.pop()
  end

  gfx.rotate(sway(app.time))
  gfx.draw(triangle)
  for index, corner in ipairs(corners) do
    gfx.color(style.night)
    gfx.circle(corner.x, corner.y, 16)
    gfx.color(colors[index])
    gfx.circle(corner.x, corner.y, 13)
    gfx.color(style.night)
    style.label(index, corner.x, corner.y)
  end

  style.caption("Triangle", "One mesh, with a colour for each vertex")
end
