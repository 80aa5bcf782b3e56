-- 2D shapes, lines, text and solids, at pixels and areas worked out by hand.
local picture = require "support.picture"
local case, near, pixel, BLACK = picture.case, picture.near, picture.pixel, picture.BLACK
-- Half transparent, so that a pixel drawn twice shows.
local INK, ONCE = { 0.8, 0.4, 0.2, 0.5 }, { 0.4, 0.2, 0.1, 1 }

local function probe(list, color)
  for i = 1, #list, 2 do pixel(list[i], list[i + 1], color) end
end

-- The area drawn, and its left, top, right and bottom pixels.
local function measure()
  local area, box = 0, { 64, 48, -1, -1 }
  for y = 0, 47 do
    for x = 0, 63 do
      local red = gfx.get_pixel(x, y)
      area = area + red / ONCE[1]
      if red > 0 then box = { math.min(box[1], x), math.min(box[2], y), math.max(box[3], x), y } end
    end
  end
  return area, box
end

local function shape(name, paint, inside, outside, area)
  case(name, function()
    gfx.color(INK)
    paint()
    probe(inside, ONCE)
    probe(outside, BLACK)
    if area then near({ (measure()) }, { area }, area * 0.03, "area") end
  end)
end

local function outlined(paint, ...)
  local arguments = { ... }
  return function()
    gfx.outline(true)
    gfx.line_width(4)
    paint(table.unpack(arguments))
  end
end

shape("rect", function() gfx.rect(3, 5, 10, 6) end, { 3, 5, 12, 10 }, { 2, 5, 3, 4, 13, 10, 12, 11 })
shape("backward rect", function() gfx.rect(13, 11, -10, -6) end, { 3, 5, 12, 10 }, { 2, 5, 13, 10 })
shape("rounded rect", function() gfx.rect(4, 4, 40, 30, 10) end,
  { 4, 19, 8, 8, 39, 29 }, { 5, 5, 42, 5, 42, 32, 5, 32 }, 1200 - (4 - math.pi) * 100)
shape("circle", function() gfx.circle(30, 22, 20) end, { 30, 22, 49, 22, 43, 35 }, { 50, 22, 45, 37 }, math.pi * 400)
shape("ellipse", function() gfx.ellipse(30, 20, 25, 10) end, { 6, 20, 30, 11 }, { 30, 9, 50, 28 }, math.pi * 250)
shape("arc", function() gfx.arc(30, 22, 20, 0, 1.5 * math.pi) end,
  { 40, 30, 20, 30, 20, 12 }, { 40, 12 }, math.pi * 300)
shape("concave polygon", function() gfx.polygon { 4, 4, 44, 4, 44, 44, 24, 14, 4, 44 } end, { 6, 36, 42, 36, 24, 10 },
  { 24, 20 }, 1000)
shape("point", function()
  gfx.point_size(4)
  gfx.point(10, 20)
end, { 8, 18, 11, 21 }, { 7, 18, 12, 21, 11, 22 })
shape("line", function() gfx.line(4, 10.5, 20, 10.5) end, { 4, 10, 19, 10 }, { 3, 10, 20, 10, 9, 9, 9, 11 })
shape("width ignores scale", function()
  gfx.scale(2, 10)
  gfx.line_width(4)
  gfx.line(2, 1, 10, 1)
end, { 4, 8, 19, 11 }, { 9, 7, 9, 12 })
shape("mitred corner", function()
  gfx.line_width(6)
  gfx.line { 5, 10, 30, 10, 30, 10, 30, 40 }
end, { 32, 7, 28, 12, 29, 10 }, { 33, 7, 26, 13 }, 330)
shape("outlined rect", outlined(gfx.rect, 10, 10, 30, 20), { 8, 8, 41, 31, 11, 11 }, { 12, 12, 7, 8 }, 400)
shape("outlined circle", outlined(gfx.circle, 30, 24, 18), { 47, 24, 30, 6 }, { 30, 24, 44, 24 }, math.pi * 144)
shape("outlined arc", outlined(gfx.arc, 30, 20, 18, 0, math.pi), { 30, 38 }, { 30, 20, 30, 2 })
shape("a line from behind the camera", function()
  gfx.perspective(math.pi / 2)
  gfx.line_width(4)
  gfx.line(vec3(0, -1, 5), vec3(0, -1, -6))
end, { 30, 29, 33, 29, 30, 47, 33, 47 }, { 29, 40, 34, 40, 32, 26, 32, 10 })

for _, y_up in ipairs { false, true } do
  case("text is upright, inside its measured box", function()
    gfx.color(INK)
    if y_up then gfx.ortho(0, 64, 0, 48) end
    gfx.text("L", 10, y_up and 44 or 4, 32)
    local width, height = gfx.text_size("L", 32)
    local _, box = measure()
    assert(box[1] >= 10 and box[2] >= 4 and box[3] <= 10 + width and box[4] <= 4 + height)
    assert(box[4] - box[2] > 16, "a capital is over half an em tall")
    probe({ box[1] + 1, box[2] + 2, box[3] - 2, box[4] - 1 }, ONCE)
    probe({ box[3] - 2, box[2] + 2 }, BLACK)
  end)
end

do
  local width, height = gfx.text_size("wide", 20)
  near({ gfx.text_size("é\nwide", 40) }, { 2 * width, 4 * height }, 0.01)
end

-- Ten pixels to a unit, with the origin in the middle.
local function look_from(x, y, z)
  gfx.ortho(-3.2, 3.2, -2.4, 2.4, -10, 10)
  gfx.look_at(x, y, z, 0, 0, 0, 0, 1 - y * y, -y)
  gfx.depth("less")
  gfx.cull("back")
end

local function solid(name, from, sizes, inside, outside, area)
  shape(name, function()
    look_from(table.unpack(from))
    gfx.light(false)
    gfx[name](table.unpack(sizes))
  end, inside, outside, area)
end

solid("cube", { 0, 0, 1 }, { 2 }, { 22, 14, 41, 33 }, { 21, 14, 42, 33 }, 400)
solid("sphere", { 1, 0, 0 }, { 2 }, { 32, 5, 13, 24 }, { 16, 8 }, math.pi * 400)
solid("plane", { 0, 1, 0 }, { 4, 2 }, { 12, 14, 51, 33 }, { 11, 14, 12, 13 }, 800)
solid("cylinder", { 0, 0, 1 }, { 1, 4 }, { 23, 4, 40, 43 }, { 21, 4, 23, 3 }, 800)
solid("cone", { 0, 0, 1 }, { 2, 3 }, { 32, 12, 14, 38 }, { 24, 12, 32, 39 }, 600)
solid("torus", { 0, 1, 0 }, { 1.5, 0.5 }, { 47, 24, 32, 9 }, { 32, 24, 40, 24, 53, 24 }, math.pi * 300)

case("every side of a cube is upright", function()
  gfx.light(false)
  gfx.texture(picture.corner_texture())
  for _, from in ipairs { { 0, 0, 1 }, { 1, 0, 0 }, { 0, 0, -1 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 } } do
    gfx.clear(0)
    look_from(table.unpack(from))
    gfx.cube(2)
    picture.corners(22, 14, 20, 20)
  end
end)

case("a solid shows its near side with no depth test", function()
  gfx.shader(gfx.new_shader { fragment = "void main() { gl_FragColor = vec4(0.5 + v_position / 200.0, 1.0); }" })
  gfx.cube(40)
  pixel(10, 10, { 0.55, 0.55, 0.6 })
  gfx.ortho(-32, 32, -24, 24, -50, 50)
  gfx.cube(20)
  pixel(32, 24, { 0.5, 0.5, 0.55 })
end)

case("light follows Lambert's law", function()
  look_from(0, 0, 1)
  gfx.light { direction = { -3, 0, -4 }, color = { 0.5, 0.25, 0 }, ambient = 0.2 }
  gfx.cube(2)
  pixel(32, 24, { 0.6, 0.4, 0.2, 1 })
  gfx.clear(0)
  gfx.rotate(-math.asin(0.6), 0, 1, 0)
  gfx.scale(1, 2, 0.1)
  gfx.cube(2)
  pixel(32, 24, { 0.2 + 0.5 * 0.28, 0.2 + 0.25 * 0.28, 0.2, 1 })
end)

picture.case("a list that ends where it began is closed", function()
  gfx.color(1, 0.5)
  gfx.line_width(8)
  gfx.line({ 10, 10, 40, 10, 40, 40, 10, 40, 10, 10 })
  picture.pixel(7, 7, { 0.5, 0.5, 0.5, 1 })
  picture.pixel(12, 12, { 0.5, 0.5, 0.5, 1 })
end)
