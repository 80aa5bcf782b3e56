-- The same two calls in either order. Each call moves the axes that the next one works in.
local style = require("lib.style")

local function translate_then_rotate(distance, angle)
  gfx.translate(distance, 0)
  gfx.rotate(angle)
end

local function rotate_then_translate(distance, angle)
  gfx.rotate(angle)
  gfx.translate(distance, 0)
end

local function draw_grid()
  gfx.color(vec4(style.night, 0.55))
  gfx.rect(-200, -200, 400, 400, 14)
  for offset = -160, 160, 40 do
    gfx.color(vec4(style.mist, offset == 0 and 0.5 or 0.1))
    gfx.rect(offset - 0.5, -200, 1, 400)
    gfx.rect(-200, offset - 0.5, 400, 1)
  end
  gfx.color(style.paper)
  gfx.circle(0, 0, 4)
end

local function draw_panel(x, transform, color, label)
  gfx.push()
  gfx.translate(x, -40)
  draw_grid()
  style.label(label, 0, 218)

  -- Older copies first, so the trail fades out behind the arrow.
  for age = 9, 0, -1 do
    gfx.push()
    transform(120, app.time - 0.8 - age * 0.2)
    gfx.color(vec4(color, age == 0 and 1 or 0.3 - age * 0.03))
    gfx.rect(-36, -36, 72, 72, 10)
    if age == 0 then
      gfx.color(style.night)
      gfx.polygon { -20, -5, 2, -5, 2, -16, 22, 0, 2, 16, 2, 5, -20, 5 }
    end
    gfx.pop()
  end
  gfx.pop()
end

function draw()
  style.backdrop()
  style.stage()
  draw_panel(-220, translate_then_rotate, style.coral, "translate, then rotate: it spins in place")
  draw_panel(220, rotate_then_translate, style.teal, "rotate, then translate: it orbits")
  style.caption("Transform order", "The last call applies to the shape first")
end
