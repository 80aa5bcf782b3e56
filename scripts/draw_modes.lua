-- Three ways to join a list of vertices into triangles. The meshes are updated in place as they move.
local style = require("lib.style")

local COUNT = 9

-- Each shape gives the position of vertex n, counted from 0.
local function pinwheel(n)
  local blade, corner = n // 3, n % 3
  local angle = (blade / 3 + corner * 0.13 - 0.13) * 2 * math.pi + app.time * 0.2
  return vec2(math.sin(angle), -math.cos(angle)) * ({ 28, 128, 112 })[corner + 1]
end

local function ribbon(n)
  return vec2(n * 30 - 120, (n % 2 == 0 and 58 or -58) + 22 * math.sin(n * 0.6 + app.time * 1.2))
end

local function fan(n)
  local angle = (n - 4.5) * (0.36 + 0.05 * math.sin(app.time))
  return vec2(0, 62) + vec2(math.sin(angle), -math.cos(angle) * 1.25) * (n == 0 and 0 or 125)
end

local function list(vertex)
  local values = {}
  for n = 0, COUNT - 1 do values[n + 1] = vertex(n) end
  return values
end

local colors = list(function(n) return style.ramp(n / (COUNT - 1)) end)

local function new_panel(mode, shape, rule)
  local mesh = gfx.new_mesh({ a_position = list(shape), a_color = colors }, { mode = mode })
  return { mode = mode, shape = shape, rule = rule, mesh = mesh }
end

local panels = {
  new_panel("triangles", pinwheel, "1 2 3,  4 5 6,  7 8 9"),
  new_panel("triangle_strip", ribbon, "1 2 3,  2 3 4,  3 4 5 …"),
  new_panel("triangle_fan", fan, "1 2 3,  1 3 4,  1 4 5 …"),
}

local function draw_panel(panel)
  local points = list(panel.shape)
  panel.mesh:set("a_position", points)
  gfx.color()
  gfx.draw(panel.mesh)
  gfx.color(style.night)
  gfx.outline(true)
  gfx.draw(panel.mesh)
  gfx.outline(false)

  for index, point in ipairs(points) do
    gfx.color(style.paper)
    gfx.circle(point.x, point.y, 10)
    gfx.color(style.night)
    style.label(index, point.x, point.y, 12)
  end
  gfx.color(style.paper)
  style.label(panel.mode, 0, 165, 17)
  gfx.color(style.mist)
  style.label(panel.rule, 0, 190, 13)
end

function draw()
  style.backdrop()
  for index, panel in ipairs(panels) do
    style.stage()
    gfx.translate((index - 2) * 305, -55)
    draw_panel(panel)
  end
  style.caption("Draw modes", "Nine vertices, joined in three ways")
end
