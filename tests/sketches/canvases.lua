-- Canvases: uprightness, depth, multisampling, feedback and lifetime.
local picture = require "support.picture"
local case, pixel, texel, corners = picture.case, picture.pixel, picture.texel, picture.corners
local NEAR, FAR = { 0.8, 0.4, 0.2, 1 }, { 0.2, 0.4, 0.6, 1 }

local function layer(z, color)
  gfx.push()
  gfx.translate(0, 0, z)
  gfx.color(color)
  gfx.rect(-1, -1, 2, 2)
  gfx.pop()
end

for _, samples in ipairs { 1, 4 } do
  local function new_canvas(options)
    options = options or {}
    options.samples = samples
    return gfx.new_canvas(8, 8, options)
  end

  case("a canvas is upright", function(outer)
    local canvas = new_canvas()
    gfx.canvas(canvas)
    gfx.image(picture.corner_texture(), 0, 0, 8, 8)
    texel(canvas, 7, 0, picture.CORNERS[2])
    gfx.canvas(outer)
    gfx.image(canvas, 10, 20)
    corners(10, 20, 8, 8)
  end)

  case("written pixels and draws mix", function()
    local canvas = gfx.new_canvas(2, 2, { samples = samples, pixels = picture.CORNERS })
    gfx.canvas(canvas)
    gfx.color(FAR)
    gfx.rect(0, 0, 1, 1)
    canvas:set_pixels(NEAR, 1, 0, 1, 1)
    gfx.rect(1, 1, 1, 1)
    pixel(0, 0, FAR)
    pixel(1, 0, NEAR)
    pixel(0, 1, picture.CORNERS[3])
  end)

  case("perspective tests depth, unless the canvas has none", function()
    for depth, seen in pairs { [true] = NEAR, [false] = FAR } do
      gfx.canvas(new_canvas { depth = depth })
      gfx.perspective(1)
      layer(-2, NEAR)
      layer(-3, FAR)
      pixel(4, 4, seen)
      gfx.depth("less", { write = false })
      gfx.clear()
      layer(-4, NEAR)
      layer(-5, FAR)
      pixel(4, 4, FAR)
    end
  end)

  case("the target is sampled as it was before the draw", function()
    local canvas = new_canvas { filter = "nearest" }
    gfx.canvas(canvas)
    gfx.image(picture.corner_texture(), 0, 0, 8, 8)
    gfx.image(canvas, 8, 8, -8, -8)
    pixel(0, 0, picture.CORNERS[4])
    pixel(7, 7, picture.CORNERS[1])
    gfx.image(canvas, 8, 8, -8, -8)
    corners(0, 0, 8, 8)
    local shader = gfx.new_shader {
      fragment = "uniform sampler2D last; void main() { gl_FragColor = texture2D(last, v_uv.yx) + 0.05; }",
    }
    shader:set("last", canvas)
    gfx.shader(shader)
    for _ = 1, 3 do gfx.rect(0, 0, 8, 8) end
    pixel(0, 0, { 0.75, 0.75, 0.35 })
  end)

  case("mipmaps follow drawing", function(outer)
    local canvas = new_canvas { mipmaps = true }
    for width = 2, 6, 4 do
      gfx.canvas(canvas)
      gfx.rect(0, 0, width, 8)
      gfx.canvas(outer)
      gfx.image(canvas, width, 0, 1, 1)
      pixel(width, 0, { width / 8, width / 8, width / 8 })
    end
  end)

  case("an srgb canvas blends in linear light", function(outer)
    local canvas = new_canvas { srgb = true }
    gfx.canvas(canvas)
    gfx.clear(0.1, 0.1, 0.1, 1)
    gfx.color(0.5, 0.5, 0.5, 0.5)
    gfx.rect(0, 0, 8, 8)
    pixel(1, 1, { 1.055 * 0.3 ^ (1 / 2.4) - 0.055 })
    gfx.canvas(outer)
    gfx.color()
    gfx.image(canvas, 0, 0)
    pixel(1, 1, { 0.3, 0.3, 0.3 })
  end)
end

case("every depth test", function()
  local PASSES = {
    never = "---", less = "x--", equal = "-x-", lequal = "xx-", greater = "--x", notequal = "x-x", gequal = "-xx",
    always = "xxx", off = "xxx",
  }
  gfx.ortho(-1, 1, -1, 1, 0, 4)
  for test, passes in pairs(PASSES) do
    for distance = 1, 3 do
      gfx.depth("always")
      layer(-2, FAR)
      gfx.depth(test)
      layer(-distance, NEAR)
      pixel(9, 9, passes:sub(distance, distance) == "x" and NEAR or FAR, test)
    end
  end
end)

case("going back to 2D forgets that depth was not written", function()
  gfx.depth("less", { write = false })
  gfx.screen()
  gfx.perspective(1)
  layer(-2, NEAR)
  layer(-3, FAR)
  pixel(32, 24, NEAR)
end)

case("multisampling covers part of a pixel", function()
  gfx.canvas(gfx.new_canvas(4, 4, { samples = 4 }))
  gfx.color(0.8)
  gfx.rect(0, 0, 1.5, 4)
  pixel(1, 1, { 0.4, 0.4, 0.4, 0.5 })
end)

case("half white through two canvases is half white", function(outer)
  local first, second = gfx.new_canvas(2, 2), gfx.new_canvas(2, 2)
  gfx.canvas(first)
  gfx.color(1, 1, 1, 0.5)
  gfx.rect(0, 0, 2, 2)
  gfx.color()
  gfx.canvas(second)
  gfx.image(first, 0, 0)
  gfx.canvas(outer)
  gfx.clear(0.2)
  gfx.image(second, 0, 0)
  pixel(0, 0, { 0.6, 0.6, 0.6, 1 })
end)

case("a released canvas stays the target", function(canvas)
  gfx.color(NEAR)
  gfx.rect(0, 0, 2, 2)
  canvas:release()
  collectgarbage()
  gfx.stats()
  pixel(1, 1, NEAR)
end)

case("dropped canvases are collected", function()
  local most = 0
  for _ = 1, 3600 do
    gfx.new_canvas(128, 128)
    most = math.max(most, gfx.stats().gpu_bytes)
  end
  assert(most < 3600 * 128 * 128 * 4 / 10, most)
end)

picture.fails("plain texture", gfx.canvas, gfx.new_texture(1, 1))

local kept = gfx.new_canvas(1, 1, { format = "r32f" })

function draw()
  gfx.canvas(kept)
  gfx.blend("add")
  gfx.rect(0, 0, 1, 1)
  texel(kept, 0, 0, { app.frame + 1 })
end
