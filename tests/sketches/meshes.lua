-- Meshes: attributes, indices, the seven modes, updates and ranges.
local picture = require "support.picture"
local case, near, pixel, fails, BLACK = picture.case, picture.near, picture.pixel, picture.fails, picture.BLACK
local INK = { 0.8, 0.4, 0.2, 1 }
local SQUARE = { { 4.5, 4.5 }, { 44.5, 4.5 }, { 44.5, 44.5 }, { 4.5, 44.5 } }

-- The square's four quarters, its four edges and a corner; in a pattern, "x" is drawn and "-" is not.
local PROBES = {
  { 24, 10 }, { 38, 24 }, { 24, 38 }, { 10, 24 }, { 24, 4 }, { 44, 24 }, { 24, 44 }, { 4, 24 }, { 4, 44 },
}

local function covers(pattern)
  for i = 1, #pattern do pixel(PROBES[i][1], PROBES[i][2], pattern:sub(i, i) == "x" and INK or BLACK, pattern) end
  gfx.clear(0)
end

for mode, pattern in pairs {
  triangles = "xx--", triangle_strip = "xxx-", triangle_fan = "xxxx",
  lines = "----x-x-", line_strip = "----xxx-", line_loop = "----xxxx", points = "--------x",
} do
  case(mode, function()
    gfx.color(INK)
    gfx.draw(gfx.new_mesh({ a_position = SQUARE }, { mode = mode }))
    covers(pattern)
    local shuffled = { SQUARE[3], SQUARE[1], { 0, 0 }, SQUARE[4], SQUARE[2] }
    gfx.draw(gfx.new_mesh({ a_position = shuffled }, { mode = mode, indices = { 2, 5, 1, 4 } }))
    covers(pattern)
  end)
end

case("ranges count indices, or vertices", function()
  gfx.color(INK)
  local indexed = gfx.new_mesh({ a_position = SQUARE }, { indices = { 1, 2, 3, 1, 3, 4 } })
  gfx.draw(indexed, 4)
  covers("--xx")
  gfx.draw(indexed, 1, 3)
  covers("xx--")
  gfx.draw(indexed, 2, 0)
  covers("----")
  gfx.draw(gfx.new_mesh { a_position = SQUARE }, 2, 3)
  covers("-xx-")
  fails("#3", gfx.draw, indexed, 4, 4)
  fails("#2", gfx.draw, indexed, 0)
  assert(indexed:triangle_count() == 2)
end)

for _, index in ipairs { 0, 5, -1, 1.5, 2 ^ 32 + 1, 0 / 0 } do
  fails("index 3", gfx.new_mesh, { a_position = SQUARE }, { indices = { 1, 2, index } })
end
fails("items", gfx.new_mesh, { a_position = SQUARE, a_weight = { 1, 2, 3 } })

case("updates are in place and in order", function()
  local mesh = gfx.new_mesh { a_position = { SQUARE[1], SQUARE[2], SQUARE[3] } }
  gfx.color(INK)
  gfx.draw(mesh)
  mesh:set("a_position", { SQUARE[4] }, 3)
  gfx.draw(mesh)
  covers("xx-x")
  mesh:set("a_position", { -1, 2, 3, -4 })
  local least, most = mesh:bounds()
  near(least, { -1, -4, 0 })
  near(most, { 4.5, 44.5, 0 })
  fails("reach past", mesh.set, mesh, "a_position", SQUARE)
  fails("a_position", mesh.set, mesh, "a_postion", SQUARE)
end)

case("colours are interpolated, and multiplied by gfx.color", function()
  gfx.color(0.8, 0.6, 0.4)
  gfx.draw(gfx.new_mesh {
    a_position = { vec2(0.5, 0.5), vec2(40.5, 0.5), vec2(0.5, 40.5) },
    a_color = { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) },
  })
  pixel(20, 10, { 0.2, 0.3, 0.1, 1 })
end)

case("culling goes by the winding on screen", function()
  local clockwise = gfx.new_mesh { a_position = SQUARE }
  gfx.color(INK)
  gfx.cull("back")
  gfx.draw(clockwise)
  covers("----")
  gfx.cull("front")
  gfx.draw(clockwise)
  covers("xx--")
  gfx.outline(true)
  gfx.draw(clockwise)
  covers("----xx--")
end)

local function reading(declarations, expression)
  return gfx.new_shader {
    vertex = ("#version 330\nin vec2 corner; %s uniform mat4 u_mvp; out vec4 c;\n"
      .. "void main() { c = vec4(%s); gl_Position = u_mvp * vec4(corner, 0, 1); }"):format(declarations, expression),
    fragment = "#version 330\nin vec4 c; out vec4 o; void main() { o = c; }",
  }
end

local function triangle(attributes)
  for name, value in pairs(attributes) do attributes[name] = { value, value, value } end
  attributes.corner = { { 0, 0 }, { 9, 0 }, { 0, 9 } }
  return gfx.new_mesh(attributes)
end

local function shows(shader, mesh, expected)
  gfx.shader(shader)
  gfx.draw(mesh)
  pixel(1, 1, expected)
end

case("attributes of any name and type", function()
  local whole = reading("in int id; in uvec2 cell;", "vec3(-id, cell) / 10, 1")
  local mesh = triangle { id = -2, cell = { 4, 6 }, unused = 1 }
  shows(whole, mesh, { 0.2, 0.4, 0.6 })
  shows(reading("in float id; in vec4 cell;", "vec3(-id, cell.yz) / 5, cell.w"), mesh, { 0.4, 1, 0 })
  mesh:set("id", { -8, -8, -8 })
  shows(whole, mesh, { 0.8, 0.4, 0.6 })
  local placed = reading("in mat4 place;", "place * vec4(0.2, 0.2, 0.2, 1)")
  shows(placed, triangle { place = mat4.translation(0.1, 0.3, 0.5) }, { 0.3, 0.5, 0.7 })
  shows(placed, triangle { place = { 2, 1, 0, 0 } }, { 0.4, 0.4, 0.2 }) -- the other columns are the identity's
end)

case("a mesh may follow a released one", function()
  local shader = reading("in float level;", "level, 0, 0, 1")
  for level = 1, 4 do
    local mesh = triangle { level = level / 5 }
    shows(shader, mesh, { level / 5 })
    mesh:release()
    fails("released", gfx.draw, mesh)
    gfx.stats()
  end
end)

case("attributes are read back", function()
  local mesh = gfx.new_mesh({ a_position = { { 1, 2 }, { 3, 4 }, { 5, 6 } }, a_weight = { 7, 8, 9 } },
    { indices = { 3, 1, 2 } })
  mesh:set("a_weight", { 0.5 }, 2)
  assert(table.concat(mesh:get("a_position"), " ") == "1.0 2.0 3.0 4.0 5.0 6.0")
  assert(table.concat(mesh:get("a_weight"), " ") == "7.0 0.5 9.0")
  assert(table.concat(mesh:get("indices"), " ") == "3 1 2")
  assert(table.concat(gfx.new_mesh { a_position = gfx.new_buffer("vec3", 2) }:get("indices"), " ") == "1 2")
  fails("did you mean 'a_weight'", mesh.get, mesh, "a_wieght")
end)
