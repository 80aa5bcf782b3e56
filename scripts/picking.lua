-- Finds what the mouse points at: unproject it at two depths to get a ray, and see what the ray meets first.
local style = require("lib.style")

local balls = {
  { centre = vec3(-3, 1, -1), radius = 1, color = style.coral },
  { centre = vec3(2, 0.8, -3), radius = 0.8, color = style.teal },
  { centre = vec3(3, 0.6, 2), radius = 0.6, color = style.violet },
}

-- Until the mouse has moved, a pointer wanders in its place.
local function pointer()
  local x, y = input.mouse()
  if x ~= 0 or y ~= 0 then return x, y end
  local wander = vec2(210 * math.sin(app.time * 0.7 - 0.2), 50 * math.cos(app.time * 1.1) - 20) * style.zoom()
  return app.width / 2 + wander.x, app.height / 2 + wander.y
end

-- Returns the point that is hit, if any, and the ball that it is on.
local function pick(x, y)
  local origin = vec3(gfx.unproject(x, y, 0))
  local direction = (vec3(gfx.unproject(x, y, 0.9)) - origin):normalize()
  local nearest, picked = direction.y < 0 and -origin.y / direction.y or math.huge, nil
  for _, ball in ipairs(balls) do
    local along = (ball.centre - origin):dot(direction)
    local inside = ball.radius ^ 2 - (origin + direction * along):distance(ball.centre) ^ 2
    if inside > 0 and along - math.sqrt(inside) < nearest then nearest, picked = along - math.sqrt(inside), ball end
  end
  if nearest < math.huge then return origin + direction * nearest, picked end
end

local function place(position, color, solid, ...)
  gfx.push()
  gfx.translate(position)
  gfx.color(color)
  solid(...)
  gfx.pop()
end

local function draw_floor(hit)
  for x = -5, 5 do
    for z = -5, 5 do
      local distance = hit and hit:distance(vec3(x, 0, z)) or math.huge
      local color = style.dusk:mix(style.mist, 0.2):mix(style.ramp(distance / 4), math.exp(-distance ^ 2 / 6))
      place(vec3(x, -0.46, z), color, gfx.cube, 0.92)
    end
  end
end

function draw()
  style.backdrop()
  style.perspective(math.rad(30))
  gfx.look_at(9, 11, 17, 0, -1.1, 0)
  gfx.light { direction = vec3(0.3, -1, -0.5), color = 0.65, ambient = { 0.42, 0.42, 0.52 } }

  local hit, picked = pick(pointer())
  draw_floor(hit)
  for _, ball in ipairs(balls) do
    place(ball.centre, ball == picked and style.amber or ball.color, gfx.sphere, ball.radius)
  end
  if hit then
    place(hit + vec3(0, 0.6, 0), style.paper, gfx.cylinder, 0.04, 1.2)
    place(hit + vec3(0, 1.3, 0), style.paper, gfx.sphere, 0.2)
  end
  style.caption("Picking", hit and ("x %.1f   y %.1f   z %.1f"):format(hit:unpack()) or "Point at the floor")
end
