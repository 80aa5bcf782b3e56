-- Checks shared by the tests that draw.
local picture = {}

-- Two steps of an 8-bit channel.
local ROUNDING = 2.01 / 255

local function show(values)
  local words = {}
  for i = 1, #values do words[i] = ("%.4g"):format(values[i]) end
  return table.concat(words, ", ")
end

function picture.near(actual, expected, tolerance, label)
  for i = 1, #expected do
    local close = math.abs(actual[i] - expected[i]) <= (tolerance or 1e-4)
    if not close then error(("%s: got %s, expected %s"):format(label or "values", show(actual), show(expected))) end
  end
end

function picture.pixel(x, y, expected, label)
  picture.near({ gfx.get_pixel(x, y) }, expected, ROUNDING, ("%s at %d, %d"):format(label or "pixel", x, y))
end

function picture.texel(texture, x, y, expected, tolerance)
  picture.near({ texture:get_pixel(x, y) }, expected, tolerance or ROUNDING, ("texel at %d, %d"):format(x, y))
end

function picture.fails(text, call, ...)
  local ok, message = pcall(call, ...)
  if ok then error("no error, expected: " .. text, 2) end
  if not tostring(message):find(text, 1, true) then error(("'%s' lacks '%s'"):format(message, text), 2) end
end

-- Runs `body` on a fresh 64x48 canvas of opaque black, with the state restored afterwards.
function picture.case(name, body)
  gfx.push()
  local canvas = gfx.new_canvas(64, 48)
  gfx.canvas(canvas)
  gfx.clear(0, 0, 0, 1)
  local ok, message = xpcall(body, debug.traceback, canvas)
  gfx.pop()
  if not ok then error(name .. ": " .. tostring(message), 2) end
end

picture.BLACK = { 0, 0, 0, 1 }
-- Top left, top right, bottom left, bottom right.
picture.CORNERS = { { 0.8, 0.2, 0.4, 1 }, { 0.2, 0.6, 0.4, 1 }, { 0.4, 0.2, 0.8, 1 }, { 0.6, 0.6, 0.2, 1 } }

function picture.corner_texture(options)
  options = options or { filter = "nearest" }
  options.pixels = picture.CORNERS
  return gfx.new_texture(2, 2, options)
end

-- Checks that the box shows the corner texture upright.
function picture.corners(x, y, width, height, label)
  for i, color in ipairs(picture.CORNERS) do
    local across, down = (i - 1) % 2 * 2 + 1, (i - 1) // 2 * 2 + 1
    picture.pixel(x + width * across // 4, y + height * down // 4, color, label)
  end
end

return picture
