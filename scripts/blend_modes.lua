-- The same three discs under eight ways of blending: named modes, OpenGL's equations, and a logic operation.
local style = require("lib.style")

local DARK, LIGHT = style.night, style.paper

local cards = {
  { label = "alpha", ground = DARK, alpha = 0.85, blend = "alpha" },
  { label = "add", ground = DARK, alpha = 0.8, blend = "add" },
  { label = "screen", ground = DARK, alpha = 1, blend = "screen" },
  { label = "equation = max", ground = DARK, alpha = 1, blend = { equation = "max" } },
  { label = "multiply", ground = LIGHT, alpha = 1, blend = "multiply" },
  { label = "subtract", ground = LIGHT, alpha = 0.5, blend = "subtract" },
  { label = "equation = min", ground = LIGHT, alpha = 1, blend = { equation = "min" } },
  gfx.supports("logic") and { label = "logic = xor", ground = LIGHT, alpha = 1, blend = { logic = "xor" } }
    or { label = "equation = max", ground = DARK, alpha = 1, blend = { equation = "max" } },
}

local function draw_card(card)
  gfx.color(card.ground)
  gfx.rect(-104, -100, 208, 200, 12)
  gfx.color(card.ground == DARK and LIGHT or DARK)
  style.label(card.label, 0, 80, 14)

  gfx.blend(card.blend)
  local spread = 26 + 5 * math.sin(app.time * 1.3)
  for index, color in ipairs { style.coral, style.amber, style.sky } do
    local angle = app.time * 0.5 + index * 2 * math.pi / 3
    gfx.color(vec4(color, card.alpha))
    gfx.circle(spread * math.sin(angle), spread * math.cos(angle) - 14, 44)
  end
end

function draw()
  style.backdrop()
  style.stage()
  for index, card in ipairs(cards) do
    local column, row = (index - 1) % 4, (index - 1) // 4
    gfx.push()
    gfx.translate(-344 + column * 229, -140 + row * 220)
    draw_card(card)
    gfx.pop()
  end
  style.caption("Blend modes", "How a new colour meets the one already there")
end
