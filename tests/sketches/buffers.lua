local picture = require("support.picture")
local BLACK = picture.BLACK
local SQUARE = { { 0, 0 }, { 8, 0 }, { 0, 8 }, { 8, 8 } }

picture.case("a buffer holds what it is given, in any form", function()
  local buffer = gfx.new_buffer("vec3", { 1, 2, 3, 4, 5, 6, 7, 8, 9 })
  buffer:set({ vec3(-1, -2, -3) }, 2)
  buffer:set(("fff"):pack(0.5, 0.25, 0), 3)
  assert(buffer:count() == 3 and #buffer:get() == 9)
  picture.near(buffer:get(), { 1, 2, 3, -1, -2, -3, 0.5, 0.25, 0 }, 0)
  picture.near(gfx.new_buffer("vec2", 2):get(), { 0, 0, 0, 0 }, 0)
  assert(gfx.new_buffer("uint", { 4294967295 }):get()[1] == 4294967295)
  assert(gfx.new_buffer("int", { -16777217 }):get()[1] == -16777217)
  picture.fails("reach past", buffer.set, buffer, { 1, 2, 3, 4, 5, 6 }, 3)
  picture.fails("each item needs 3", buffer.set, buffer, { 1, 2 })
  picture.fails("cannot hold", gfx.new_buffer, "uint", { -1 })
end)

picture.case("instances read their own items, or their number", function()
  local offsets = gfx.new_buffer("vec3", { 0, 0, 0, 20, 10, 0, 40, 20, 0 })
  local mesh = gfx.new_mesh({ a_position = SQUARE, a_offset = offsets, a_level = gfx.new_buffer("int", { 1, 2, 3 }) },
    { mode = "triangle_strip", instanced = { "a_offset", "a_level" } })
  gfx.shader(gfx.new_shader({
    vertex = [[in vec3 a_offset; in int a_level; out vec4 shade;
      void main() {
        gl_Position = u_mvp * (a_position + vec4(a_offset, 0));
        shade = vec4(0.2 * float(a_level), 0.4 * float(gl_InstanceID), 0, 1);
      }]],
    fragment = "in vec4 shade; void main() { gl_FragColor = shade; }",
  }))
  gfx.draw_instanced(mesh, 2)
  picture.pixel(24, 14, { 0.4, 0.4, 0, 1 })
  picture.pixel(44, 24, BLACK)
  offsets:set({ 50, 30, 0 }, 3)
  gfx.draw_instanced(mesh, 3)
  picture.pixel(54, 34, { 0.6, 0.8, 0, 1 })
  picture.fails("4 instances reach past the 3 items", gfx.draw_instanced, mesh, 4)
  gfx.shader()
  gfx.color(0.2, 0.4, 0.6)
  gfx.rect(0, 40, 8, 8)
  picture.pixel(4, 44, { 0.2, 0.4, 0.6, 1 })
end)

for _, samples in ipairs({ 1, 4 }) do
  picture.case("several outputs share one depth, and each can be sampled", function()
    local a = gfx.new_canvas(8, 8, { samples = samples })
    local b = gfx.new_canvas(8, 8, { samples = samples, format = "rgba16f" })
    local shader = gfx.new_shader({ fragment = [[uniform sampler2D last;
      void main() { gl_FragData[0] = v_color; gl_FragData[1] = vec4(texture2D(last, v_uv).rgb + 2.0, 1.0); }]] })
    shader:set("last", b)
    gfx.canvas(a, b)
    gfx.clear(0.5)
    gfx.shader(shader)
    gfx.depth("less")
    for _, z in ipairs({ 100, 200, 150 }) do
      gfx.identity()
      gfx.translate(0, 0, z)
      gfx.color(z / 250, 0, 0)
      gfx.rect(0, 0, 8, 4)
    end
    picture.texel(a, 1, 1, { 0.8, 0, 0, 1 })
    picture.texel(b, 1, 1, { 4.5, 4.5, 4.5, 1 })
    picture.texel(b, 1, 6, { 0.5, 0.5, 0.5, 1 })
    picture.fails("outputs must match", gfx.canvas, a, gfx.new_canvas(4, 4))
    picture.fails("output 1 already", gfx.canvas, a, a)
  end)

  picture.case("depth is a texture that follows its canvas", function(target)
    local scene = gfx.new_canvas(8, 8, { samples = samples })
    local depth = scene:get_depth()
    picture.texel(depth, 1, 1, { 1, 1, 1, 1 })
    gfx.canvas(scene)
    gfx.ortho(0, 8, 8, 0, 0, 10)
    gfx.depth("less")
    gfx.translate(0, 0, -4)
    gfx.rect(0, 0, 8, 4)
    gfx.canvas(target)
    gfx.image(depth, 0, 0)
    picture.pixel(1, 1, { 0.4, 0.4, 0.4, 1 })
    picture.pixel(1, 6, { 1, 1, 1, 1 })
    local shadow = gfx.new_shader({ fragment = [[uniform sampler2DShadow map;
      void main() { gl_FragColor = vec4(texture(map, vec3(v_uv, 0.3)), texture(map, vec3(v_uv, 0.5)), 0, 1); }]] })
    shadow:set("map", depth)
    gfx.shader(shadow)
    gfx.rect(16, 0, 8, 8)
    picture.pixel(17, 1, { 1, 0, 0, 1 })
    picture.fails("not a canvas's depth", shadow.set, shadow, "map", scene)
    picture.fails("can only be read", depth.capture, depth)
  end)
end
