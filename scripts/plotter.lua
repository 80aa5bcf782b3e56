-- A print in three pens, from paths, clips, dashes and wrapped text. For paper: luster render with --scale 8.
local style = require("lib.style")

local INK, RED, BLUE = style.dusk, vec3(0.85, 0.3, 0.24), vec3(0.16, 0.42, 0.6)
local LEFT, RIGHT, CENTRE, RADIUS = -110, 380, vec2(135, 0), 228
local title = gfx.text_path("Ridges", 72)

-- The noise goes round a circle in its last two coordinates, so the print loops.
local function ridge(row)
  local base, loop = 35 + row * 5.2, vec2(0.5, 0):rotate(app.time * 0.5)
  local floor = row == 0 and RADIUS or base -- the first hides the sky, and each other the lines behind it
  local line, hill = gfx.new_path(), gfx.new_path():move(LEFT, floor)
  for x = LEFT, RIGHT, 3 do
    local broad, fine = math.noise(x / 130, row * 0.09, loop:unpack()), math.noise(x / 24, row * 0.3, loop:unpack())
    local y = base - (190 - 3.2 * row) * broad ^ 2.5 * (1.2 + 0.45 * fine)
    line:line(x, y)
    hill:line(x, y)
  end
  gfx.color(style.paper)
  gfx.outline(false)
  gfx.draw(hill:line(RIGHT, floor))
  gfx.color(math.mix(BLUE, INK, math.smoothstep(0, 16, row)))
  gfx.outline(true)
  gfx.draw(line)
end

local function sun()
  gfx.push()
  gfx.clip(function() gfx.circle(205, -95, 72) end)
  gfx.color(RED)
  for y = -170, -20, 3.6 do
    gfx.line_width(math.remap(y, -170, -20, 2.6, 0.5) * style.zoom())
    gfx.line(120, y, 290, y)
  end
  gfx.pop()
  gfx.push()
  gfx.outline(true)
  gfx.color(BLUE)
  for radius = 84, 380, 9 do
    gfx.line_dash({ (radius - 84) / 7 * style.zoom(), 6 * style.zoom() }, radius * 7)
    gfx.circle(205, -95, radius)
  end
  gfx.pop()
end

function draw()
  gfx.clear(style.paper)
  style.stage()
  gfx.line_width(1.1 * style.zoom())
  gfx.line_cap("round")
  gfx.line_join("round")

  gfx.push()
  gfx.clip(function() gfx.circle(CENTRE.x, CENTRE.y, RADIUS) end)
  sun()
  for row = 0, 44 do ridge(row) end
  gfx.pop()

  gfx.color(INK)
  gfx.outline(true)
  gfx.circle(CENTRE.x, CENTRE.y, RADIUS)
  gfx.translate(-400, -70)
  gfx.draw(title)
  gfx.text("Forty-five lines of noise under a hatched sun, drawn as a pen would draw them.", 6, 98, 14,
    { width = 230, line_height = 1.6 })
end
