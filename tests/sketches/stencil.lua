-- The stencil, the colour mask and the polygon offset, against the OpenGL specification's rules.
local picture = require "support.picture"
local case, pixel, fails, BLACK = picture.case, picture.pixel, picture.fails, picture.BLACK
local WHITE, RED, GREEN = { 1, 1, 1, 1 }, { 1, 0, 0, 1 }, { 0, 1, 0, 1 }

local function cover() gfx.rect(0, 0, 64, 48) end

local function mark(options, draw)
  gfx.push()
  gfx.color_mask(false, false, false, false)
  gfx.stencil(options)
  draw()
  gfx.pop()
end

-- Reads the stencil a bit at a time, through what it lets pass.
local function stencil_at(x, y)
  local value = 0
  for bit = 0, 7 do
    gfx.push()
    gfx.screen()
    gfx.stencil()
    gfx.color(0, 0, 0)
    cover()
    gfx.stencil { test = "equal", value = 255, mask = 1 << bit }
    gfx.color(1, 1, 1)
    cover()
    if gfx.get_pixel(x, y) > 0.5 then value = value | 1 << bit end
    gfx.pop()
  end
  return value
end

local function masks()
  gfx.clear(0, 0, 0)
  mark({ value = 1, pass = "replace" }, function() gfx.rect(8, 8, 16, 16) end)
  pixel(12, 12, BLACK)
  gfx.stencil { test = "equal", value = 1 }
  gfx.color(RED)
  cover()
  gfx.stencil { test = "notequal", value = 1 }
  gfx.color(GREEN)
  cover()
  gfx.stencil()
  pixel(12, 12, RED)
  pixel(30, 12, GREEN)
  gfx.clear(0, 0, 0)
  assert(stencil_at(12, 12) == 0)
end

for _, options in ipairs { {}, { samples = 4 }, { depth = false }, { format = "rgba32f" } } do
  case("a mask on a canvas", function()
    gfx.canvas(gfx.new_canvas(64, 48, options))
    masks()
  end)
end

case("a canvas with no depth still has none once it has a stencil", function()
  gfx.canvas(gfx.new_canvas(64, 48, { depth = false }))
  gfx.stencil {}
  gfx.depth("never")
  cover()
  pixel(1, 1, WHITE)
end)

for operation, results in pairs {
  keep = { 0, 5, 255 }, zero = { 0, 0, 0 }, replace = { 9, 9, 9 }, invert = { 255, 250, 0 },
  incr = { 1, 6, 255 }, decr = { 0, 4, 254 }, incr_wrap = { 1, 6, 0 }, decr_wrap = { 255, 4, 254 },
  increment = { 1, 6, 255 }, decrement = { 0, 4, 254 },
} do
  for i, before in ipairs { 0, 5, 255 } do
    for event, test in pairs { pass = "always", fail = "never", depth_fail = "always" } do
      case(event .. " = " .. operation, function()
        gfx.clear_stencil(before)
        gfx.depth(event == "depth_fail" and "never" or "off")
        mark({ test = test, value = 9, [event] = operation }, cover)
        assert(stencil_at(5, 5) == results[i])
      end)
    end
  end
end

case("the value is on the left of the comparison", function()
  gfx.clear_stencil(5)
  gfx.stencil { test = "less", value = 6 }
  cover()
  pixel(1, 1, BLACK)
  gfx.stencil { test = "less", value = 4 }
  cover()
  pixel(1, 1, WHITE)
end)

case("the write mask", function()
  gfx.clear_stencil(0xF0)
  mark({ value = 0x0F, pass = "replace", write_mask = 0x3C }, cover)
  assert(stencil_at(5, 5) == 0xCC)
end)

case("back faces have operations of their own", function()
  gfx.perspective(1)
  gfx.translate(0, 0, -4)
  gfx.depth("off")
  mark({ value = 16, pass = "keep", back_pass = "incr" }, gfx.cube)
  mark({ pass = "incr" }, gfx.cube)
  assert(stencil_at(33, 22) == 3)
end)

case("a sprite's clear pixels leave no stencil", function()
  local sprite = gfx.new_texture(2, 1, { filter = "nearest", pixels = { WHITE, { 1, 1, 1, 0 } } })
  mark({ value = 1, pass = "replace" }, function() gfx.image(sprite, 0, 0, 64, 48) end)
  assert(stencil_at(10, 10) == 1 and stencil_at(50, 10) == 0)
end)

case("depth and stencil are cleared apart, inside the scissor", function(canvas)
  gfx.depth("always")
  gfx.stencil { value = 7, pass = "replace" }
  cover()
  gfx.scissor(0, 0, 20, 48)
  gfx.clear_depth()
  gfx.scissor(10, 0, 20, 48)
  gfx.clear_stencil()
  gfx.scissor()
  pixel(15, 5, WHITE)
  picture.near({ canvas:get_depth():get_pixel(5, 5), (canvas:get_depth():get_pixel(25, 5)) }, { 1, 0.5 })
  assert(stencil_at(5, 5) == 7 and stencil_at(25, 5) == 0)
end)

case("an effect is masked only where it reaches the target", function()
  gfx.clear(1, 1, 1)
  gfx.color(0, 0, 0)
  gfx.rect(32, 0, 32, 48)
  mark({ value = 1, pass = "replace" }, function() gfx.rect(0, 0, 64, 24) end)
  gfx.stencil { test = "equal", value = 1 }
  gfx.effect("blur")
  assert(math.abs(gfx.get_pixel(32, 10) - 0.5) < 0.2)
  pixel(32, 40, BLACK)
end)

for _, mode in ipairs { "alpha", "none" } do
  case("the colour mask, under " .. mode, function()
    gfx.blend(mode)
    gfx.color_mask(true, false, true, false)
    gfx.color(0.2, 0.4, 0.6)
    cover()
    pixel(1, 1, { 0.2, 0, 0.6, 1 })
    gfx.color_mask(false, true, false, false)
    gfx.clear(1, 0.8, 1, 1)
    pixel(1, 1, { 0.2, 0.8, 0.6, 1 })
    gfx.color_mask()
    cover()
    pixel(1, 1, { 0.2, 0.4, 0.6, 1 })
  end)
end

for offset, expected in pairs { [0] = RED, [-1] = GREEN, [1] = RED, [{ 0, -4 }] = GREEN, [{ -1, 0 }] = GREEN } do
  case("a decal", function()
    gfx.perspective(1)
    gfx.look_at(0, 2, 2, 0, 0, 0)
    gfx.light(false)
    gfx.color(RED)
    gfx.plane(2, 2)
    gfx.depth("less", { offset = offset })
    gfx.color(GREEN)
    gfx.plane(2, 2)
    pixel(32, 24, expected)
  end)
end

fails("did you mean 'replace'", gfx.stencil, { pass = "replase" })
fails("option 'value'", gfx.stencil, { value = 256 })
fails("option 'offset'", gfx.depth, "less", { offset = 0 / 0 })
fails("boolean expected", gfx.color_mask, true, true)

function draw()
  assert(stencil_at(60, 40) == 0, "each frame starts with a clear stencil")
  masks()
  mark({ value = 1, pass = "replace" }, cover)
  gfx.color_mask(false)
end
