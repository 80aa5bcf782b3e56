-- The matrix stack as drawing sees it. Expected values follow from OpenGL's and GLU's definitions.
local picture = require "support.picture"
local case, near, pixel, fails, BLACK = picture.case, picture.near, picture.pixel, picture.fails, picture.BLACK
local QUARTER, INK = math.pi / 2, { 0.8, 0.4, 0.2, 1 }
local IDENTITY = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }

local function moved(x, y, z) return gfx.get_matrix("model") * vec4(x, y, z, 1) end

case("the last call applies first", function()
  gfx.translate(30, 10)
  gfx.rotate(QUARTER)
  gfx.scale(2, 3)
  near(gfx.get_matrix("model"), { 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 1, 0, 30, 10, 0, 1 })
  gfx.color(INK)
  gfx.rect(0, 0, 10, 2)
  pixel(24, 29, INK)
  pixel(23, 29, BLACK)
  pixel(30, 12, BLACK)
  gfx.multiply(mat4.translation(1, 1, 0))
  near(moved(0, 0, 0), { 27, 12, 0 })
  gfx.identity()
  near(gfx.get_matrix("model"), IDENTITY)
end)

case("rotation follows the right-hand rule", function()
  for _, turn in ipairs {
    { QUARTER, vec3(5, 0, 0), { 1, -3, 2 } },
    { QUARTER, vec3(0, 1, 0), { 3, 2, -1 } },
    { QUARTER, vec3(0, 0, 1), { -2, 1, 3 } },
    { 2 * math.pi / 3, vec3(1, 1, 1), { 3, 1, 2 } },
  } do
    gfx.identity()
    gfx.rotate(turn[1], turn[2])
    near(moved(1, 2, 3), turn[3])
  end
end)

case("a vertex goes through projection, view and model", function()
  gfx.perspective(QUARTER, 4 / 3, 1, 11)
  near(gfx.get_matrix("projection"), { 0.75, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.2, -1, 0, 0, -2.2, 0 })
  gfx.look_at(5, 0, 0, 0, 0, 0)
  gfx.translate(1, 1, -2)
  near(gfx.get_matrix("modelview") * vec4(0, 0, 0, 1), { 2, 1, -4, 1 })
  near(gfx.get_matrix("mvp") * vec4(0, 0, 0, 1), { 1.5, 1, 2.6, 4 })
  near({ gfx.project(0, 0, 0) }, { 44, 18, 0.825 })
  near({ gfx.unproject(44, 18, 0.825) }, { 0, 0, 0 })
  gfx.color(INK)
  gfx.point_size(4)
  gfx.point(0, 0, 0)
  pixel(44, 18, INK)
  pixel(44, 30, BLACK)
end)

case("the viewport places drawing, project and the default aspect", function()
  gfx.viewport(8, 4, 40, 20)
  gfx.perspective(QUARTER)
  near({ gfx.get_matrix("projection")[1] }, { 0.5 })
  gfx.ortho(0, 4, 0, 2, -1, 3)
  near({ gfx.project(1, 0.5, 0) }, { 18, 19, 0.25 })
  near({ gfx.unproject(48, 4, 1) }, { 4, 2, -3 })
  gfx.color(INK)
  gfx.rect(-9, -9, 10, 9.5)
  for _, at in ipairs { { 8, 19 }, { 17, 23 } } do pixel(at[1], at[2], INK) end
  for _, at in ipairs { { 7, 19 }, { 18, 23 }, { 8, 18 }, { 17, 24 } } do pixel(at[1], at[2], BLACK) end
end)

case("a model matrix may be projective", function()
  gfx.set_matrix("model", mat4 { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2 })
  gfx.color(INK)
  gfx.rect(20, 20, 20, 20)
  pixel(19, 19, INK)
  pixel(20, 20, BLACK)
end)

case("unproject has no answer under a flat matrix", function()
  gfx.scale(1, 0, 1)
  assert(gfx.unproject(1, 2, 0.5) == nil)
end)

local changes = {
  function() gfx.translate(40, 0) end,
  function() gfx.look_at(0, 0, -1, 0, 0, 0) end,
  function() gfx.frustum(-1, 1, -1, 1, 1, 2) end,
  function() gfx.color(0.1) end,
  function() gfx.blend { src = "zero", dst = "zero" } end,
  function() gfx.depth("never") end,
  function() gfx.cull("front") end,
  function() gfx.viewport(0, 0, 1, 1) end,
  function() gfx.scissor(0, 0, 1, 1) end,
  function() gfx.texture(gfx.new_texture(1, 1)) end,
  function() gfx.shader(gfx.new_shader { fragment = "void main() { gl_FragColor = vec4(1.0); }" }) end,
  function() gfx.canvas(gfx.new_canvas(2, 2)) end,
  function() gfx.line_width(20) end,
  function() gfx.point_size(20) end,
  function() gfx.outline(true) end,
  function() gfx.light { color = 0, ambient = 0 } end,
}
for number, change in ipairs(changes) do
  case("pop undoes change " .. number, function()
    gfx.color(INK)
    gfx.light(false)
    gfx.push()
    gfx.push()
    change()
    gfx.pop()
    change()
    gfx.pop()
    gfx.rect(2, 2, 10, 10)
    gfx.line(20, 6.5, 30, 6.5)
    gfx.point(40.5, 6.5)
    gfx.translate(20, 30)
    gfx.cube(10)
    for _, at in ipairs { { 6, 6 }, { 25, 6 }, { 40, 6 }, { 22, 30 } } do pixel(at[1], at[2], INK) end
    for _, at in ipairs { { 25, 8 }, { 42, 6 } } do pixel(at[1], at[2], BLACK) end
  end)
end

local depth = 0
while depth < 100000 and pcall(gfx.push) do
  depth = depth + 1
  gfx.translate(1, 0)
end
assert(depth >= 256)
fails("gfx.pop missing", gfx.push)
for level = depth - 1, 0, -1 do
  gfx.pop()
  near(moved(0, 0, 0), { level, 0, 0 })
end
fails("no gfx.push", gfx.pop)

-- Each frame starts afresh.
function draw()
  near(gfx.get_matrix("model"), IDENTITY)
  pixel(5, 5, BLACK)
  gfx.rect(0, 0, 9, 9)
  pixel(5, 5, { 1, 1, 1, 1 })
  for _, change in ipairs(changes) do change() end
end
