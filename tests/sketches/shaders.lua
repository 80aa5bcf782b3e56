-- Shaders of both styles, their uniforms, and what Luster fills in.
local picture = require "support.picture"
local case, near, pixel, fails, BLACK = picture.case, picture.near, picture.pixel, picture.fails, picture.BLACK
local INK = { 0.8, 0.4, 0.2, 1 }

local function showing(declarations, expression)
  return gfx.new_shader { fragment = ("%s\nvoid main() { gl_FragColor = vec4(%s); }"):format(declarations, expression) }
end

local floats = gfx.new_canvas(8, 4, { format = "rgba32f" })

-- What the shader gives at pixel 1, 0 of an 8x4 float canvas.
local function output(shader, paint)
  gfx.push()
  gfx.canvas(floats)
  gfx.blend("none")
  gfx.clear(0, 0, 0, 0)
  gfx.shader(shader)
  if paint then paint() else gfx.rect(0, 0, 8, 4) end
  gfx.pop()
  return { floats:get_pixel(1, 0) }
end

local STYLES = {
  es2 = { vertex = [[
    attribute vec4 a_position; attribute vec2 a_uv; uniform mat4 u_mvp; varying mediump vec2 at;
    void main() { at = a_uv; gl_Position = u_mvp * a_position; }]], fragment = [[
    precision mediump float; varying vec2 at; uniform sampler2D u_texture;
    void main() { gl_FragColor = texture2D(u_texture, at); }]] },
  core = { vertex = [[#version 330 core
    layout(location = 5) in vec3 a_position; layout(location = 2) in vec2 a_uv; uniform mat4 u_mvp; out vec2 at;
    void main() { at = a_uv; gl_Position = u_mvp * vec4(a_position, 1); }]], fragment = [[#version 330 core
    in vec2 at; uniform sampler2D u_texture; out vec4 color;
    void main() { color = texture(u_texture, at); }]] },
  es3 = { fragment = [[#version 300 es
    precision highp float; in vec2 v_uv; uniform sampler2D u_texture; out vec4 color;
    void main() { color = texture(u_texture, v_uv); }]] },
  vertex_only = { vertex = [[
    attribute vec4 a_position, a_color; attribute vec2 a_uv; uniform mat4 u_mvp;
    varying vec2 v_uv; varying vec4 v_color;
    void main() { v_uv = a_uv; v_color = a_color; gl_Position = u_mvp * a_position; }]] },
}
for name, stages in pairs(STYLES) do
  case(name, function()
    gfx.shader(gfx.new_shader(stages))
    gfx.translate(8, 4)
    gfx.image(picture.corner_texture(), 0, 0, 16, 16)
    picture.corners(8, 4, 16, 16)
  end)
end

case("a vertex shader alone need give only a position", function()
  gfx.shader(gfx.new_shader { vertex = [[
    attribute vec2 a_position; uniform mat4 u_mvp;
    void main() { gl_Position = u_mvp * vec4(a_position + 10.0, 0.0, 1.0); }]] })
  gfx.color(INK)
  gfx.rect(0, 0, 4, 4)
  pixel(11, 11, INK)
end)

case("point sprites", function()
  gfx.shader(gfx.new_shader { vertex = [[
    attribute vec2 a_at; attribute float a_size; uniform mat4 u_mvp;
    void main() { gl_PointSize = a_size; gl_Position = u_mvp * vec4(a_at, 0.0, 1.0); }]], fragment = [[
    precision mediump float;
    void main() { gl_FragColor = vec4(gl_PointCoord, 0.4, 1.0); }]] })
  gfx.draw(gfx.new_mesh({ a_at = { { 10, 10 }, { 30, 20 } }, a_size = { 8, 4 } }, { mode = "points" }))
  pixel(6, 12, { 0.5 / 8, 6.5 / 8, 0.4 })
  pixel(5, 12, BLACK)
  pixel(31, 18, { 3.5 / 4, 0.5 / 4, 0.4 })
  pixel(32, 18, BLACK)
end)

local function count_to(last)
  local list = {}
  for i = 1, last do list[i] = i end
  return list
end

for _, row in ipairs {
  { "float u", "u", { 1.5 }, { 1.5 } },
  { "vec2 u", "u, 0, 0", { 1, -2 }, { 1, -2 } },
  { "vec3 u", "u, 0", { vec3(1, 2, 3) }, { 1, 2, 3 } },
  { "vec3 u", "u, 0", { "#336699" }, { 0.2, 0.4, 0.6 } },
  { "vec4 u", "u", { { 1, 2, 3, 4 } }, { 1, 2, 3, 4 } },
  { "int u", "u - 16777216", { 16777217 }, { 1 } },
  { "ivec2 u", "u, 0, 0", { 1, -2 }, { 1, -2 } },
  { "ivec3 u", "u, 0", { 1, -2, 3 }, { 1, -2, 3 } },
  { "ivec4 u", "u", { 1, -2, 3, 4 }, { 1, -2, 3, 4 } },
  { "uint u", "u - 4294967290u", { 4294967295 }, { 5 } },
  { "uvec2 u", "u, 0, 0", { 1, 2 }, { 1, 2 } },
  { "uvec3 u", "u, 0", { 1, 2, 3 }, { 1, 2, 3 } },
  { "uvec4 u", "u", { 1, 2, 3, 4 }, { 1, 2, 3, 4 } },
  { "bool u", "u", { true }, { 1 } },
  { "bvec2 u", "u, 0, 0", { false, true }, { 0, 1 } },
  { "bvec3 u", "u, 0", { { true, false, true } }, { 1, 0, 1 } },
  { "bvec4 u", "u", { 0, 1, 0, 2 }, { 0, 1, 0, 1 } },
  { "mat4 u", "u[3]", { mat4.translation(5, 6, 7) }, { 5, 6, 7, 1 } },
  { "float u[3]", "u[2], u[1], u[0], 0", { { 1, 2, 3 } }, { 3, 2, 1 } },
  { "vec2 u[2]", "u[1], u[0]", { { vec2(1, 2), { 3, 4 } } }, { 3, 4, 1, 2 } },
  { "vec3 u[2]", "u[1], u[0].z", { { "#000033", "#336699" } }, { 0.2, 0.4, 0.6, 0.2 } },
  { "int u[40]", "u[39], u[0], 0, 0", { count_to(40) }, { 40, 1 } },
  { "mat4 u[2]", "u[1][3]", { { mat4(), mat4.translation(5, 6, 7) } }, { 5, 6, 7, 1 } },
} do
  local shader = showing("uniform " .. row[1] .. ";", row[2])
  shader:set("u", table.unpack(row[3]))
  near(output(shader), row[4], 1e-5, row[1])
end

for columns = 2, 4 do
  for rows = 2, 4 do
    local shader = showing(("uniform mat%dx%d u;"):format(columns, rows),
      ("u[0][1], u[1][0], u[%d][%d], 0"):format(columns - 1, rows - 1))
    shader:set("u", count_to(columns * rows))
    near(output(shader), { 2, rows + 1, columns * rows })
  end
end

do -- elements and members
  local shader = showing("struct Lamp { float power; vec2 at; }; uniform Lamp lamps[2]; uniform float w[3];",
    "lamps[1].at, w[0] + lamps[0].power, w[2]")
  shader:set { ["lamps[1].at"] = vec2(3, 4), ["lamps[0].power"] = 10, w = { 1, 2, 3 } }
  shader:set("w[2]", 9)
  near(output(shader), { 3, 4, 11, 9 })
end

do -- defaults
  local shader = showing("uniform float a; // = 1.5 [0, 4]\nuniform vec2 b; // = vec2(2, 3)\nuniform float c = 4.5;",
    "a, b, c")
  near(output(shader), { 1.5, 2, 3, 4.5 })
  shader:set("a", 0)
  near(output(shader), { 0, 2, 3, 4.5 })
end

do -- wrong types change nothing
  local shader = showing("uniform vec2 v; uniform int n; uniform uint c; uniform sampler2D t;",
    "v, n + int(c), texture2D(t, v).r")
  local function refuses(text, ...) fails(text, shader.set, shader, ...) end
  shader:set { v = vec2(1, 2), n = 3 }
  refuses("'v' is a vec2, but was given 3 numbers", "v", 1, 2, 3)
  refuses("'v' is a vec2, but was given 2 booleans", "v", true, false)
  refuses("'v' is a vec2, but was given a texture", "v", floats)
  refuses("'t' is a sampler2D", "t", 0)
  refuses("cannot hold 1.5", "n", 1.5)
  refuses("cannot hold -1", "c", -1)
  refuses("not an array", "v[1]", 5, 6)
  near(output(shader), { 1, 2, 3, 0 })
end

local function transformed()
  gfx.set_matrix("view", mat4.translation(-1, 0, 0))
  gfx.translate(1, -4, 3)
  gfx.scale(2, 4, 1)
  gfx.color(0.1, 0.2, 0.3, 0.4)
  gfx.rect(0, 0, 4, 2)
end

for _, row in ipairs {
  { "uniform vec2 u_resolution;", "u_resolution, gl_FragCoord.xy", { 8, 4, 1.5, 3.5 } },
  { "uniform mat4 u_model;", "u_model[3]", { 1, -4, 3, 1 } },
  { "uniform mat4 u_view;", "u_view[3]", { -1, 0, 0, 1 } },
  { "uniform mat4 u_projection;", "u_projection[0].x, u_projection[1].y, u_projection[3].xy", { 0.25, -0.5, -1, 1 } },
  { "uniform mat4 u_mvp;", "u_mvp[0].x, u_mvp[1].y, u_mvp[3].xy", { 0.5, -2, -1, 3 } },
  { "uniform mat3 u_normal_matrix;", "u_normal_matrix * vec3(1), 0", { 0.5, 0.25, 1 } },
  { "uniform mat4 u_normal_matrix;", "u_normal_matrix * vec4(1)", { 0.5, 0.25, 1, 1 } },
  { "uniform vec4 u_color;", "u_color", { 0.1, 0.2, 0.3, 0.4 } },
  { "uniform vec3 u_color;", "u_color, 1", { 0.1, 0.2, 0.3, 1 } },
  { "varying vec4 v_color;", "v_color", { 0.1, 0.2, 0.3, 0.4 } },
  { "varying vec2 v_uv;", "v_uv, 0, 0", { 1.5 / 8, 1 - 4.5 / 8 } },
  { "varying vec3 v_position;", "v_position, 0", { 2.5, 0.5, 3 } },
  { "varying vec3 v_normal;", "v_normal, 0", { 0, 0, 1 } },
  { "uniform sampler2D u_texture;", "texture2D(u_texture, vec2(0.5))", { 1, 1, 1, 1 } },
} do
  near(output(showing(row[1], row[2]), transformed), row[3], 1e-3, row[1])
end

case("the script's value replaces a built-in one", function()
  local shader = showing("uniform float u_time; uniform vec4 u_color;", "u_time, u_color.gba")
  shader:set { u_time = 0.6, u_color = INK }
  gfx.color(0.1)
  near(output(shader), { 0.6, 0.4, 0.2, 1 })
end)

case("gfx.color reaches a vertex shader once", function()
  local mesh = gfx.new_mesh { a_position = { { 0, 0 }, { 9, 0 }, { 0, 9 } } }
  for _, color in ipairs { "a_color", "a_color * u_color" } do
    local shader = gfx.new_shader {
      vertex = ("attribute vec4 a_position, a_color; uniform mat4 u_mvp; %s varying vec4 c;"
        .. "void main() { c = %s; gl_Position = u_mvp * a_position; }"):format(
        color:find("u_color") and "uniform vec4 u_color;" or "", color),
      fragment = "varying vec4 c; void main() { gl_FragColor = c; }",
    }
    gfx.color(INK)
    near(output(shader), INK)
    near(output(shader, function() gfx.draw(mesh) end), INK)
  end
end)

local clock = showing("uniform float u_time, u_delta; uniform int u_frame;", "u_time, u_delta, u_frame, 1")

function draw() near(output(clock), { app.frame / 60, 1 / 60, app.frame }) end
