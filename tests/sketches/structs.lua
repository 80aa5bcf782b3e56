-- Structs, arrays of them, and uniform blocks.
local picture = require "support.picture"
local fails, near = picture.fails, picture.near

local function shader_of(declarations, result)
  return gfx.new_shader { fragment = ("%s\nvoid main() { gl_FragColor = vec4(%s); }"):format(declarations, result) }
end

local function color_of(shader, uniforms)
  gfx.push()
  gfx.canvas(gfx.new_canvas(1, 1, { format = "rgba32f" }))
  gfx.blend("none")
  gfx.effect(shader, uniforms)
  local color = { gfx.get_pixel(0, 0) }
  gfx.pop()
  return color
end

local LIGHTS = [[struct Falloff { float terms[2]; bool on; };
struct Light { vec3 position; vec3 color; Falloff falloff; float unused; };
]]
local SUM = "lights[0].position.z, lights[1].color.g, lights[1].falloff.terms[1], lights[1].falloff.on"
local VALUES = {
  { position = vec3(1, 2, 3), color = "#ff0000", unused = 1 },
  { position = { 4, 5, 6 }, color = "#003300", falloff = { terms = { 7, 8 }, on = true } },
}

for _, declaration in ipairs { "uniform Light lights[2];", "layout(std140) uniform Scene { Light lights[2]; };",
  "uniform Scene { float first; Light lights[2]; };" } do
  local shader = shader_of(LIGHTS .. declaration, SUM)
  near(color_of(shader, { lights = VALUES }), { 3, 0.2, 8, 1 })
  shader:set("lights", VALUES)
  shader:set("lights[1]", { color = vec3(0, 9, 0) })
  shader:set("lights[1].falloff.terms[1]", 10)
  near(color_of(shader), { 3, 9, 10, 1 })
  fails("'lights[0].position' is a vec3, but was given 2 numbers",
    shader.set, shader, "lights", { { position = vec2(1, 2) } })
  fails("'lights' is a struct", shader.set, shader, "lights", 1, 2, 3)
  local endless = {}
  endless.falloff = endless
  fails("nest too deeply", shader.set, shader, "lights[0]", endless)
end

local textured = shader_of("struct Material { sampler2D map; float gain; }; uniform Material material;",
  "texture(material.map, vec2(0.5)) * material.gain")
textured:set { material = { map = gfx.new_texture(1, 1, { pixels = { 1, 0, 1, 1 } }), gain = 3 } }
near(color_of(textured), { 3, 0, 3, 3 })

-- A block answers to its own name and to its instance's, and the driver chooses its layout.
for _, layout in ipairs { "std140", "shared", "std140, row_major" } do
  for _, names in ipairs { { "Camera", "" }, { "Camera", "camera" }, { "camera", "camera" } } do
    local shader = shader_of(
      ("layout(%s) uniform Camera { float a; vec3 b; mat3x2 m; int n[3]; } %s;"):format(layout, names[2]),
      (("@a + @b.z, @m[2][0], @m[0][1], @n[2]"):gsub("@", names[2] == "" and "" or "camera.")))
    near(color_of(shader), { 0, 0, 0, 0 })
    shader:set(names[1], { a = 1, b = vec3(2, 3, 4), m = { 10, 11, 12, 13, 14, 15 }, n = { 7, 8, 9 } })
    near(color_of(shader), { 5, 14, 11, 9 })
    shader:set(names[1] .. ".a", 2)
    near(color_of(shader), { 6, 14, 11, 9 })
  end
end

picture.case("each draw has the block as it was then", function()
  local shader = shader_of("uniform Paint { vec4 tint; float u_time; };", "tint")
  gfx.shader(shader)
  for x, tint in ipairs(picture.CORNERS) do
    shader:set("tint", tint)
    gfx.rect(x * 10, 0, 10, 10)
  end
  for x, tint in ipairs(picture.CORNERS) do picture.pixel(x * 10 + 5, 5, tint) end
end)

-- In std140 a vec3 starts on a multiple of four floats.
local shared = gfx.new_buffer("float", { 1, 0, 0, 0, 2, 3, 4, 5 })
local BLOCK = "layout(std140) uniform Shared { float a; vec3 b; float c; };"
local first, second = shader_of(BLOCK, "a, b"), shader_of(BLOCK, "c")
first:set("Shared", shared)
second:set("Shared", shared)
near(color_of(first), { 1, 2, 3, 4 })
shared:set({ 6 }, 8)
near(color_of(second), { 6 })
fails("a buffer that is too small", first.set, first, "Shared", gfx.new_buffer("float", 1))

local several = shader_of("uniform Lamp { float glow; } lamps[2];", "lamps[1].glow")
fails("array of blocks", several.set, several, "lamps", { { glow = 1 }, { glow = 2 } })

local pair = shader_of("struct Lamp { float glow; }; uniform Lamp lamps[2];", "lamps[0].glow, lamps[1].glow, 0, 0")
pair:set("lamps", { { glow = 1 }, { glow = 2 } })
pair:set("lamps", { {}, { glow = 3 } })
near(color_of(pair), { 1, 3 })

local camera = shader_of("layout(std140) uniform Camera { mat4 projection, view; };",
  "projection[1][1], view[3][0], 0, 0")
camera:set("Camera", gfx.new_buffer("vec4", { mat4(), mat4 { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1 } }))
near(color_of(camera), { 1, 7 })
