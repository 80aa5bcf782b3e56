-- Textures from data: formats, sampling, updates, capture and release.
local picture = require "support.picture"
local case, pixel, texel, fails = picture.case, picture.pixel, picture.texel, picture.fails
local corners, corner_texture, CORNERS = picture.corners, picture.corner_texture, picture.CORNERS
local ZEROS = { 0, 0, 0, 0 }

local function greys(values, options)
  local pixels = {}
  for i, value in ipairs(values) do pixels[i] = { value, value, value, 1 } end
  options.pixels = pixels
  return gfx.new_texture(#values, 1, options)
end

local function grey(x, value) pixel(x, 0, { value, value, value, 1 }) end

local FORMATS = {
  r8 = { 1, "B" }, rg8 = { 2, "B" }, rgb8 = { 3, "B" }, rgba8 = { 4, "B" }, rgba16 = { 4, "H" },
  r16f = { 1, "f" }, rg16f = { 2, "f" }, rgba16f = { 4, "f" },
  r32f = { 1, "f" }, rg32f = { 2, "f" }, rgba32f = { 4, "f" },
}
for format, layout in pairs(FORMATS) do
  case(format .. " holds lists and strings, in rows of an odd length", function()
    local channels, code = layout[1], layout[2]
    local full = ({ B = 255, H = 65535 })[code]
    local list, packed = {}, ""
    for i = 1, 6 * channels do
      local stored = full and full * i // 31 or i * 0.75 - 3
      list[i], packed = stored / (full or 1), packed .. string.pack(code, stored)
    end
    for _, pixels in ipairs { list, packed } do
      for _, new in ipairs { gfx.new_texture, gfx.new_canvas } do
        local texture = new(3, 2, { format = format, pixels = pixels })
        local is_rough = format == "rgba16" and new == gfx.new_canvas and not gfx.supports("rgba16")
        for at = 0, 5 do
          local expected = table.move(list, at * channels + 1, (at + 1) * channels, 1, { 0, 0, 0, 1 })
          texel(texture, at % 3, at // 3, expected, is_rough and 1e-3 or 1e-5)
        end
      end
    end
    texel(gfx.new_texture(3, 2, { format = format }), 2, 1, { 0, 0, 0, channels == 4 and 0 or 1 })
  end)
end

case("reading outside gives zeros", function()
  texel(corner_texture(), 2, 0, ZEROS)
  pixel(-1, 0, ZEROS)
end)

local ROUTES = {
  image = function(texture) gfx.image(texture, 8, 4, 40, 40) end,
  rect = function() gfx.rect(8, 4, 40, 40) end,
  rounded = function() gfx.rect(8, 4, 40, 40, 5) end,
  circle = function() gfx.circle(28, 24, 20) end,
  polygon = function() gfx.polygon { 8, 4, 48, 4, 48, 44, 8, 44 } end,
}
for name, paint in pairs(ROUTES) do
  for _, y_up in ipairs { false, true } do
    case(name .. " is upright", function()
      local texture = corner_texture()
      if y_up then gfx.ortho(0, 64, 0, 48) end
      gfx.texture(texture)
      gfx.cull("back")
      if name == "polygon" then gfx.cull() end
      paint(texture)
      corners(8, 4, 40, 40)
    end)
  end
end

case("coordinates start at the bottom left", function()
  gfx.texture(corner_texture())
  gfx.draw(gfx.new_mesh({
    a_position = { { 0, 40 }, { 40, 40 }, { 0, 0 }, { 40, 0 } },
    a_uv = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } },
  }, { mode = "triangle_strip" }))
  corners(0, 0, 40, 40)
end)

case("an image has its own size, or shows a part", function()
  gfx.image(corner_texture(), 3, 5)
  corners(3, 5, 2, 2)
  gfx.image(corner_texture(), 20, 0, 8, 8, 1, 0, 1, 1)
  pixel(20, 7, CORNERS[2])
  pixel(27, 0, CORNERS[2])
end)

case("filters", function()
  gfx.image(greys({ 0.2, 0.8 }, {}), 0, 0, 8, 1)
  for x, value in ipairs { 0.2, 0.2, 0.275, 0.425, 0.575, 0.725, 0.8, 0.8 } do grey(x - 1, value) end
  gfx.image(greys({ 0.2, 0.8 }, { filter = "nearest" }), 0, 0, 8, 1)
  grey(3, 0.2)
  grey(4, 0.8)
end)

case("wrapping", function()
  local WRAPS = { clamp = { 2, 2, 2, 6, 6, 6 }, ["repeat"] = { 2, 6, 2, 6, 2, 6 }, mirror = { 6, 2, 2, 6, 6, 2 } }
  for wrap, tenths in pairs(WRAPS) do
    gfx.image(greys({ 0.2, 0.6 }, { wrap = wrap, filter = "nearest" }), 0, 0, 6, 1, -2, 0, 6, 1)
    for x, value in ipairs(tenths) do grey(x - 1, value / 10) end
    gfx.image(corner_texture { wrap = wrap, filter = "nearest" }, 9, 0, 1, 6, 0, -2, 1, 6)
    for y, value in ipairs(tenths) do pixel(9, y - 1, CORNERS[value == 2 and 1 or 3]) end
  end
end)

case("mipmaps average, and follow updates", function()
  local values = { 0.8, 0.2, 0.2, 0.4 }
  gfx.image(greys(values, {}), 0, 0, 1, 1)
  grey(0, 0.2)
  local texture = greys(values, { mipmaps = true })
  gfx.image(texture, 0, 0, 1, 1)
  texture:set_pixels({ 0, 0, 0, 1 }, 0, 0, 1, 1)
  gfx.image(texture, 1, 0, 1, 1)
  grey(0, 0.4)
  grey(1, 0.2)
end)

case("srgb is decoded when sampled", function()
  local texture = greys({ 0.6 }, { srgb = true })
  texel(texture, 0, 0, { 0.6 })
  gfx.image(texture, 0, 0)
  grey(0, ((0.6 + 0.055) / 1.055) ^ 2.4)
  fails("rgba8", gfx.new_texture, 1, 1, { srgb = true, format = "r8" })
end)

case("a part is updated in place", function()
  local texture = gfx.new_texture(5, 4, { filter = "nearest" })
  texture:set_pixels(CORNERS, 2, 1, 2, 2)
  gfx.image(texture, 0, 0)
  corners(2, 1, 2, 2)
  for _, at in ipairs { { 1, 1 }, { 4, 1 }, { 2, 0 }, { 2, 3 } } do texel(texture, at[1], at[2], ZEROS) end
  fails("outside", texture.set_pixels, texture, CORNERS, 4, 0, 2, 2)
  fails("need 80", texture.set_pixels, texture, CORNERS)
end)

case("several in one shader", function()
  local shader = gfx.new_shader { fragment = [[
    uniform sampler2D base, layers[2];
    void main() {
      gl_FragColor = vec4(texture2D(base, v_uv).r, texture2D(layers[0], v_uv).r, texture2D(layers[1], v_uv).r, 1.0);
      gl_FragColor.rgb *= texture2D(u_texture, v_uv).rgb;
    }]] }
  shader:set { base = greys({ 0.2 }, {}), layers = { greys({ 0.4 }, {}), greys({ 0.6 }, {}) } }
  collectgarbage()
  gfx.shader(shader)
  gfx.rect(0, 0, 1, 1)
  shader:set("layers[1]", greys({ 0.8 }, {}))
  gfx.image(greys({ 0.5 }, {}), 1, 0)
  pixel(0, 0, { 0.2, 0.4, 0.6 })
  pixel(1, 0, { 0.1, 0.2, 0.4 })
end)

for _, samples in ipairs { 1, 4 } do
  case("capture from " .. samples .. " samples", function()
    gfx.canvas(gfx.new_canvas(16, 12, { samples = samples }))
    gfx.image(corner_texture(), 0, 0, 4, 4)
    gfx.scissor(0, 0, 0, 0)
    local whole, small, part = gfx.new_texture(16, 12), gfx.new_texture(4, 4), gfx.new_texture(8, 6)
    local floats = gfx.new_texture(16, 12, { format = "rgba32f" })
    for _, texture in ipairs { whole, small, floats } do
      texture:capture()
      texel(texture, 3, 0, CORNERS[2])
      texel(texture, 0, 3, CORNERS[3])
    end
    part:capture(1, 1, 2, 2, 5, 3)
    for i, color in ipairs(CORNERS) do texel(part, 5 + (i - 1) % 2, 3 + (i - 1) // 2, color) end
    texel(part, 7, 4, ZEROS)
    part:capture(-2, -1, 100, 100)
    texel(part, 2, 1, CORNERS[1])
    texel(part, 1, 1, ZEROS)
  end)
end

case("a capture is premultiplied until its pixels are replaced", function(canvas)
  local texture = gfx.new_texture(1, 1)
  gfx.canvas(gfx.new_canvas(1, 1))
  gfx.clear(0.8, 0.4, 0.2, 0.5)
  texture:capture()
  gfx.canvas(canvas)
  gfx.image(texture, 0, 0)
  texture:set_pixels { 0.8, 0.4, 0.2, 0.5 }
  gfx.image(texture, 1, 0)
  for x = 0, 1 do pixel(x, 0, { 0.4, 0.2, 0.1, 1 }) end
end)

case("a released texture serves what still holds it", function()
  gfx.stats()
  collectgarbage()
  local before = gfx.stats()
  local batched, bound = corner_texture(), corner_texture()
  gfx.image(batched, 0, 0, 8, 8)
  batched:release()
  gfx.texture(bound)
  bound:release()
  gfx.new_texture(2, 2):release()
  gfx.rect(8, 0, 8, 8)
  corners(0, 0, 8, 8)
  corners(8, 0, 8, 8)
  fails("released", gfx.image, batched, 0, 0)
  fails("released", bound.get_size, bound)
  gfx.texture()
  assert(gfx.stats().objects == before.objects)
end)
