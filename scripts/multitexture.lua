-- Two textures in one shader: a wall of tiles, lit by a moving light map. Space lays the light over it instead.
local style = require("lib.style")

local shader = gfx.load_shader("../shaders/examples/multitexture.vert", "../shaders/examples/multitexture.frag")
local base_map = gfx.load_texture("assets/tiles.png", { wrap = "repeat", mipmaps = true })
local light_map = gfx.load_texture("assets/lantern.png", { mipmaps = true })
local alpha_over = false

-- Positions and texture coordinates each have a buffer of their own.
local wall = gfx.new_mesh({
  a_position = { { -448, 180 }, { 448, 180 }, { -448, -240 }, { 448, -240 } },
  a_coordinate = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } },
}, { mode = "triangle_strip" })

function update()
  if input.pressed("space") then alpha_over = not alpha_over end
end

function draw()
  style.backdrop()
  style.stage()

  local x, y = 2.4 * math.sin(app.time * 0.6 + 0.4), 0.5 * math.sin(app.time * 0.9)
  local lantern = mat4.translation(x, y, 0) * mat4.rotation(app.time * 0.2) * mat4.scaling(5.4)
  shader:set {
    u_base_map = base_map,
    u_light_map = light_map,
    u_light_matrix = lantern:inverse(),
    u_tiles = vec2(896, 420) / 84,
    u_alpha_over = alpha_over,
  }
  gfx.shader(shader)
  gfx.draw(wall)
  gfx.shader()

  gfx.image(base_map, 336, 198, 48, 48)
  gfx.image(light_map, 400, 198, 48, 48)
  local formula = alpha_over and "mix(base, light, light.a)" or "base × (light + 0.25)"
  style.caption("Multitexture", formula .. "   ·   Space switches")
end
