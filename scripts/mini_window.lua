-- Copies the screen into an empty texture on the GPU, then draws that copy small in a corner.
local style = require("lib.style")

local sky = gfx.new_mesh({
  a_position = { { 0, 0 }, { 1, 0 }, { 0, 0.6 }, { 1, 0.6 } },
  a_color = { style.dusk, style.dusk, style.coral:mix(style.amber, 0.4), style.coral },
}, { mode = "triangle_strip" })
local copy = gfx.new_texture(1, 1)

local function draw_ridge(layer)
  local outline = { app.width, app.height, 0, app.height }
  for step = 0, 96 do
    local x = app.width * step / 96
    local along = x / app.height * 3 + layer * 5 + app.time * layer * 0.15
    local wave = math.sin(along) + 0.5 * math.sin(along * 2.3 + layer) + 0.15 * math.sin(along * 5.1)
    table.insert(outline, x)
    table.insert(outline, app.height * (0.44 + layer * 0.075 + wave * 0.04))
  end
  gfx.color(style.coral:mix(style.violet, 0.2 + layer * 0.16):mix(style.night, layer * 0.18))
  gfx.polygon(outline)
end

local function draw_landscape()
  gfx.push()
  gfx.scale(app.width, app.height)
  gfx.draw(sky)
  gfx.pop()
  gfx.color(style.amber:mix(style.paper, 0.4))
  local arc = app.time * 0.2 - 0.5
  gfx.circle(app.width * (0.4 + 0.25 * math.sin(arc)), app.height * (0.62 - 0.25 * math.cos(arc)), 70 * style.zoom())
  for layer = 1, 5 do draw_ridge(layer) end
end

function draw()
  draw_landscape()
  style.caption("Mini window", "The screen, captured into a texture")

  -- A texture is measured in pixels, and this one has to follow the window.
  local width, height = math.floor(app.width * app.density), math.floor(app.height * app.density)
  if vec2(copy:get_size()) ~= vec2(width, height) then
    copy:release()
    copy = gfx.new_texture(width, height, { mipmaps = true })
  end
  copy:capture()

  local margin, border = 28 * style.zoom(), 3 * style.zoom()
  local w, h = app.width * 0.28, app.height * 0.28
  gfx.translate(app.width - w - margin, margin)
  gfx.color(style.paper)
  gfx.rect(-border, -border, w + 2 * border, h + 2 * border, border)
  gfx.color()
  gfx.image(copy, 0, 0, w, h)
end
