-- Every factor, equation, named mode and logic operation against the OpenGL specification's formulas.
local picture = require "support.picture"
local case, near, pixel = picture.case, picture.near, picture.pixel
local S, D, C = { 0.6, 0.2, 0.4, 0.6 }, { 0.2, 0.4, 0.28, 0.8 }, { 0.3, 0.7, 0.5, 0.1 }

local function channels(value) return { value(1), value(2), value(3), value(4) } end
local function clamped(value) return channels(function(i) return math.min(math.max(value(i), 0), 1) end) end

local function over_destination(blend, paint)
  gfx.blend("none")
  gfx.clear(D)
  gfx.blend(blend)
  gfx.color(S)
  if paint then paint() else gfx.rect(0, 0, 4, 4) end
end

local FACTORS = {
  zero = function() return 0 end,
  one = function() return 1 end,
  src_alpha_saturate = function(i) return i == 4 and 1 or math.min(S[4], 1 - D[4]) end,
}
for name, color in pairs { src = S, dst = D, constant = C } do
  FACTORS[name .. "_color"] = function(i) return color[i] end
  FACTORS[name .. "_alpha"] = function() return color[4] end
  FACTORS["one_minus_" .. name .. "_color"] = function(i) return 1 - color[i] end
  FACTORS["one_minus_" .. name .. "_alpha"] = function() return 1 - color[4] end
end

local EQUATIONS = {
  add = function(i, s, d) return S[i] * s + D[i] * d end,
  subtract = function(i, s, d) return S[i] * s - D[i] * d end,
  reverse_subtract = function(i, s, d) return D[i] * d - S[i] * s end,
  min = function(i) return math.min(S[i], D[i]) end,
  max = function(i) return math.max(S[i], D[i]) end,
}

local function check(src, dst, equation)
  over_destination { src = src, dst = dst, equation = equation, constant = C }
  local expected = clamped(function(i) return EQUATIONS[equation](i, FACTORS[src](i), FACTORS[dst](i)) end)
  pixel(1, 1, expected, ("%s %s %s"):format(src, equation, dst))
end

case("every factor on either side", function()
  for factor in pairs(FACTORS) do
    local other = factor:find("constant_alpha") and not gfx.supports("mixed_constants") and "one" or "constant_color"
    check(factor, other, "add")
    check(other, factor, "add")
  end
end)

case("every equation", function()
  for equation in pairs(EQUATIONS) do check("src_alpha", "one_minus_constant_alpha", equation) end
end)

case("alpha has its own settings", function()
  over_destination {
    src = "dst_color", dst = "src_alpha", src_alpha = "one_minus_src_alpha", dst_alpha = "one",
    equation_alpha = "reverse_subtract",
  }
  pixel(1, 1, { 0.24, 0.32, 0.28, 0.56 })
end)

local LOGIC = {
  clear = function() return 0 end,
  ["and"] = function(s, d) return s & d end,
  and_reverse = function(s, d) return s & ~d end,
  copy = function(s) return s end,
  and_inverted = function(s, d) return ~s & d end,
  noop = function(_, d) return d end,
  xor = function(s, d) return s ~ d end,
  ["or"] = function(s, d) return s | d end,
  nor = function(s, d) return ~(s | d) end,
  equiv = function(s, d) return ~(s ~ d) end,
  invert = function(_, d) return ~d end,
  or_reverse = function(s, d) return s | ~d end,
  copy_inverted = function(s) return ~s end,
  or_inverted = function(s, d) return ~s | d end,
  nand = function(s, d) return ~(s & d) end,
  set = function() return 255 end,
}

case("logic operations", function()
  if not gfx.supports("logic") then return end
  local function byte(value) return math.floor(value * 255 + 0.5) end
  for name, operate in pairs(LOGIC) do
    over_destination { logic = name }
    near({ gfx.get_pixel(1, 1) }, channels(function(i) return (operate(byte(S[i]), byte(D[i])) & 255) / 255 end),
      0.001, name)
  end
end)

local A = S[4]
local COVERED = A + D[4] * (1 - A)
local MODES = {
  alpha = function(i) return i == 4 and COVERED or S[i] * A + D[i] * (1 - A) end,
  add = function(i) return i == 4 and D[4] or D[i] + S[i] * A end,
  subtract = function(i) return i == 4 and D[4] or D[i] - S[i] * A end,
  multiply = function(i) return i == 4 and D[4] or D[i] * (1 - A) + D[i] * S[i] * A end,
  screen = function(i) return i == 4 and COVERED or 1 - (1 - D[i]) * (1 - S[i] * A) end,
  premultiplied = function(i) return S[i] + D[i] * (1 - A) end,
  none = function(i) return S[i] end,
}

local function image(texture, tint)
  return function()
    gfx.color(tint)
    gfx.image(texture, 0, 0, 4, 4)
  end
end

local function shaded(stages, paint)
  local shader = gfx.new_shader(stages)
  return function()
    gfx.shader(shader)
    if paint then paint() else gfx.rect(0, 0, 4, 4) end
    gfx.shader()
  end
end

local function canvas_of(color)
  local canvas = gfx.new_canvas(4, 4)
  gfx.push()
  gfx.canvas(canvas)
  gfx.color(color)
  gfx.rect(0, 0, 4, 4)
  gfx.pop()
  return canvas
end

local straight = gfx.new_texture(1, 1, { pixels = S })
local mesh = gfx.new_mesh { a_position = { { 0, 0 }, { 9, 0 }, { 0, 9 } } }
local SAMPLING = { fragment = "void main() { gl_FragColor = texture2D(u_texture, v_uv); }" }
local STRAIGHT_SOURCES = {
  shape = false,
  mesh = function() gfx.draw(mesh) end,
  texture = image(straight, 1),
  ["ES shader"] = shaded { fragment = "void main() { gl_FragColor = v_color; }" },
  ["early return"] = shaded {
    fragment = [[#version 330 core
      in vec4 v_color; out vec4 o;
      void main() { o = v_color; if (o.a > 0.0) return; o *= 0.0; }]],
  },
  ["sampling shader"] = shaded(SAMPLING, image(straight, 1)),
}

case("named modes with straight sources", function()
  for mode, formula in pairs(MODES) do
    for source, paint in pairs(STRAIGHT_SOURCES) do
      over_destination(mode, paint)
      pixel(1, 1, clamped(formula), mode .. " from " .. source)
    end
  end
end)

case("a canvas blends as the draws in it would have", function()
  local sources = {
    canvas = image(canvas_of(S), 1),
    ["vertex shader alone"] = shaded({ vertex = [[
      attribute vec4 a_position; attribute vec2 a_uv; uniform mat4 u_mvp; varying vec2 v_uv;
      void main() { v_uv = a_uv; gl_Position = u_mvp * a_position; }]] }, image(canvas_of(S), 1)),
    ["tinted canvas"] = image(canvas_of { 0.75, 0.4, 0.4, 0.8 }, { 0.8, 0.5, 1, 0.75 }),
  }
  for source, paint in pairs(sources) do
    for _, mode in ipairs { "alpha", "add", "subtract", "multiply", "screen" } do
      over_destination(mode, paint)
      pixel(1, 1, clamped(MODES[mode]), mode .. " from " .. source)
    end
    over_destination("premultiplied", paint)
    pixel(1, 1, clamped(MODES.alpha), source)
    over_destination("none", paint)
    pixel(1, 1, { 0.36, 0.12, 0.24, 0.6 }, source)
  end
end)

case("a shader samples a canvas's premultiplied values", function()
  over_destination("premultiplied", shaded(SAMPLING, image(canvas_of(S), 1)))
  pixel(1, 1, clamped(MODES.alpha))
end)

case("colours are not clamped before a float target", function()
  gfx.canvas(gfx.new_canvas(4, 4, { format = "rgba32f" }))
  gfx.clear(0.5, 2, -1, 1)
  gfx.blend("add")
  gfx.color(3, -1, 0.5, 0.5)
  gfx.rect(0, 0, 4, 4)
  near({ gfx.get_pixel(1, 1) }, { 2, 1.5, -0.75, 1 })
end)

case("clear premultiplies, and keeps to the scissor", function()
  gfx.scissor(2, 4, 6, 8)
  gfx.clear(S)
  pixel(7, 11, { 0.36, 0.12, 0.24, 0.6 })
  for _, at in ipairs { { 1, 4 }, { 2, 3 }, { 8, 11 }, { 7, 12 } } do pixel(at[1], at[2], picture.BLACK) end
end)
