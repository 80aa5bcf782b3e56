-- Textures filled from Lua: two replaced whole each frame, and a strip that gains one column at a time.
local style = require("lib.style")

local SIZE, HISTORY = 32, 256
local sharp = gfx.new_texture(SIZE, SIZE, { filter = "nearest" })
local smooth = gfx.new_texture(SIZE, SIZE, { filter = "linear" })
local strip = gfx.new_texture(HISTORY, SIZE, { wrap = "repeat" })

-- Pixels are packed once, as four bytes each, so a frame only has to join them.
local shades = {}
for level = 0, 255 do
  local color = style.ramp(level / 160):mix(style.dusk, math.max(0, level - 150) / 105) * 255
  shades[level] = string.char(math.floor(color.x), math.floor(color.y), math.floor(color.z), 255)
end

local function plasma(x, y, time)
  local ripple = math.sin(math.sqrt((x - 10) ^ 2 + (y - 12) ^ 2) * 0.3 - time * 1.3)
  local waves = math.sin(x * 0.2 + time) + math.sin(y * 0.17 + x * 0.08 - time * 0.7)
  return shades[math.floor((ripple + waves + 3) * 42.5)]
end

local function rows(left, right, time)
  local pixels = {}
  for y = 0, SIZE - 1 do
    for x = left, right do pixels[#pixels + 1] = plasma(x, y, time) end
  end
  return table.concat(pixels)
end

local column = 0
local function add_column()
  strip:set_pixels(rows(SIZE // 2, SIZE // 2, column * 0.1), column % HISTORY, 0, 1, SIZE)
  column = column + 1
end
for _ = 1, HISTORY do add_column() end

function update()
  local pixels = rows(0, SIZE - 1, app.time)
  sharp:set_pixels(pixels)
  smooth:set_pixels(pixels)
  add_column()
end

function draw()
  style.backdrop()
  style.stage()
  gfx.image(sharp, -310, -240, 300, 300)
  gfx.image(smooth, 10, -240, 300, 300)
  gfx.image(strip, -310, 104, 620, 56, column % HISTORY + 0.5, 0.5, HISTORY - 1, SIZE - 1)

  gfx.color(style.paper)
  style.label("nearest", -160, 78)
  style.label("linear", 160, 78)
  style.label("one new column a frame", 0, 178)
  style.caption("Dynamic texture", "32 × 32 pixels, computed in Lua")
end
