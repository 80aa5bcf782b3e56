-- Batching saves draw calls, and changes nothing that can be seen.
local picture = require "support.picture"
local case, pixel = picture.case, picture.pixel

local function draw_calls(paint)
  local before = gfx.stats().draw_calls
  paint()
  return gfx.stats().draw_calls - before
end

local tinted = gfx.new_shader { fragment = [[
  uniform float level; uniform sampler2D extra;
  void main() {
    gl_FragColor = v_color * texture2D(u_texture, v_uv) * vec4(level, 1.0, fract(v_position.x / 64.0), 1.0);
    gl_FragColor.g += 0.3 * texture2D(extra, v_uv).r;
  }]] }
local nosy = gfx.new_shader { fragment = [[
  void main() { gl_FragColor = vec4(u_color.r, fract(u_model[3].x / 16.0), v_normal.z * 0.5, 0.7); }]] }
local bending = gfx.new_shader { vertex = [[#version 330
  in vec4 a_position, a_color; uniform mat4 u_mvp; out vec4 c;
  void main() { c = vec4(a_position.x / 64, a_color.g, gl_VertexID / 16.0, 0.8); gl_Position = u_mvp * a_position; }]],
  fragment = "#version 330\nin vec4 c; out vec4 o; void main() { o = c; }" }

for _, shader in ipairs { false, tinted } do
  case("many shapes take few draws", function()
    gfx.shader(shader or nil)
    local calls = draw_calls(function()
      for i = 1, 1000 do
        gfx.push()
        gfx.translate(i % 64, i % 48)
        gfx.rotate(i)
        gfx.color(i / 1000, 0.5, 0.5)
        gfx.blend("add")
        gfx.line_width(i % 3 + 1)
        gfx.rect(0, 0, 2, 2)
        gfx.circle(0, 0, 2)
        gfx.line(0, 0, 3, 3)
        gfx.pop()
      end
    end)
    assert(calls >= 1 and calls <= 5, calls)
  end)
end

case("a line or a text is one draw, whatever the shader", function()
  gfx.shader(bending)
  assert(draw_calls(function()
    gfx.line { 0, 0, 10, 10, 20, 0, 30, 10 }
    gfx.text("word", 0, 0)
    gfx.rect(0, 0, 1, 1)
  end) == 3)
end)

case("no shape is lost when a batch fills", function()
  gfx.canvas(gfx.new_canvas(1, 1, { format = "r32f" }))
  gfx.blend("add")
  for _ = 1, 20000 do gfx.rect(0, 0, 1, 1) end
  pixel(0, 0, { 20000 })
end)

case("each point keeps its size", function()
  for size = 2, 6, 4 do
    gfx.point_size(size)
    gfx.point(5 * size, 10)
  end
  pixel(12, 10, picture.BLACK)
  pixel(32, 10, { 1, 1, 1, 1 })
end)

case("a shader sees each shape's own values", function()
  gfx.blend("none")
  gfx.shader(nosy)
  for i = 1, 3 do
    gfx.translate(4, 0)
    gfx.color(i / 5)
    gfx.rect(0, 0, 4, 4)
  end
  gfx.identity()
  gfx.color()
  gfx.shader(tinted)
  for i = 1, 3 do
    tinted:set("level", i / 4)
    gfx.rect(4 * i, 4, 4, 4)
  end
  for i = 1, 3 do
    pixel(4 * i, 0, { i / 5, i / 4 })
    pixel(4 * i, 4, { i / 4 })
  end
end)

local SIDE = 16
local mesh = gfx.new_mesh { a_position = { { 0, 0 }, { 9, 2 }, { 3, 8 } } }
local random = math.random

local function pick(list) return list[random(#list)] or nil end
local function at() return random(-2, SIDE - 4) end
local function size() return random(2, 10) end

local function calls_on(canvases, texture)
  local textures = { false, texture, canvases[1], canvases[2] }
  local function any_texture() return textures[random(2, 4)] end
  local depth = 0
  local shapes = {
    function() gfx.rect(at(), at(), size(), size()) end,
    function() gfx.circle(at(), at(), size()) end,
    function() gfx.line { at(), at(), at(), at(), at(), at() } end,
    function() gfx.point(at() + 0.25, at() + 0.25) end,
    function() gfx.image(any_texture(), at(), at(), size(), size()) end,
    function() gfx.polygon { 0, 0, size(), 1, 2, 2, 1, size() } end,
    function() gfx.text("ab", at(), at(), 9) end,
  }
  local unusual = gfx.supports("logic") and { logic = "xor" } or { equation = "max" }
  local others = {
    function() gfx.draw(mesh) end,
    function() gfx.color(random(), random(), random(), 0.3 + 0.6 * random()) end,
    function() gfx.translate(random(-2, 2), random(-2, 2), random(-2, 2)) end,
    function() gfx.set_matrix("view", mat4.translation(random(-2, 2), 0, 0)) end,
    function() gfx.blend(pick { "alpha", "alpha", "add", "multiply", "screen", "none", unusual }) end,
    function() gfx.depth(pick { "off", "off", "lequal" }, { write = random(2) == 1 }) end,
    function() gfx.scissor(random(0, 3), random(0, 3), 12, 12) end,
    function() gfx.viewport(random(0, 2), 0, SIDE, SIDE) end,
    function() gfx.point_size(random(4)) end,
    function() gfx.line_width(random(3)) end,
    function() gfx.outline(random(4) == 1) end,
    function() gfx.texture(pick(textures)) end,
    function() gfx.shader(pick { false, false, tinted, tinted, nosy, bending }) end,
    function() gfx.canvas(pick(canvases)) end,
    function() tinted:set("level", random()) end,
    function() tinted:set("extra", any_texture()) end,
    function() any_texture():set_pixels({ random(), random(), random(), 1 }, random(0, 1), random(0, 1), 1, 1) end,
    function() texture:capture(at(), at(), 2, 2) end,
    function() if random(4) == 1 then gfx.clear(random(), 0.5, 0.3, 0.8) end end,
    function()
      local deeper = depth == 0 or random(2) == 1
      depth = depth + (deeper and 1 or -1)
      gfx[deeper and "push" or "pop"]()
    end,
  }
  return function() pick(random(2) == 1 and shapes or others)() end,
    function() for _ = 1, depth do gfx.pop() end end
end

-- Returns every channel of both canvases, and the number of draws.
local function play(seed, after_each_call)
  math.randomseed(seed)
  local canvases = { gfx.new_canvas(SIDE, SIDE), gfx.new_canvas(SIDE, SIDE, { samples = 4 }) }
  local texture = picture.corner_texture()
  tinted:set { level = 0.5, extra = texture }
  gfx.push()
  gfx.canvas(canvases[1])
  local call, unwind = calls_on(canvases, texture)
  local calls = draw_calls(function()
    for _ = 1, 120 do
      call()
      after_each_call()
    end
  end)
  unwind()
  gfx.pop()
  local values = {}
  for i = 0, 2 * SIDE * SIDE - 1 do
    table.move({ canvases[i // (SIDE * SIDE) + 1]:get_pixel(i % SIDE, i // SIDE % SIDE) }, 1, 4, 4 * i + 1, values)
  end
  return values, calls
end

local saved = 0
for seed = 1, 8 do
  local batched, few = play(seed, function() end)
  local alone, many = play(seed, gfx.stats)
  for i, value in ipairs(alone) do
    assert(math.abs(batched[i] - value) < 1.5 / 255, ("seed %d differs in channel %d"):format(seed, i))
  end
  saved = saved + many - few
end
assert(saved > 0, "nothing was batched, so nothing was compared")
